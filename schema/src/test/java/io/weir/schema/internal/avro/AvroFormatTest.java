package io.weir.schema.internal.avro;

import static io.weir.schema.internal.avro.BothPaths.asBytes;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.weir.schema.internal.event.SchemaUnavailableException;
import io.weir.schema.internal.table.Mirror;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Tape;
import io.weir.store.data.DataType;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

class AvroFormatTest {
    private static final byte[] SEVEN = {0x0e};

    @AutoClose
    private final BothPaths paths = new BothPaths();

    @ParameterizedTest
    @CsvFileSource(resources = "types.csv", delimiter = '|', quoteCharacter = '~')
    void aTypeLandsInItsColumn(String avro, String datum, String column, String value) {
        byte[] record = paths.record(row(avro), datum);

        for (Mirror table : List.of(paths.table().put(asBytes(record)), new Mirror().put(paths.converted(record)))) {
            assertThat(table.schema().fields().get(0).type())
                    .hasToString(DataType.parse(column).toString());
            assertThat(table.printedRows()).containsExactly("[" + value + "]");
        }
    }

    @ParameterizedTest
    @CsvFileSource(resources = "malformed.csv", delimiter = '|', quoteCharacter = '~')
    void malformedBytesAreABadRecord(String avro, String datum, String message) {
        assertBad(paths.record(row(avro), datum), message);
    }

    @Test
    void anErrorNamesTheField() {
        assertBad(
                paths.record(row("{'type':'record','name':'In','fields':[{'name':'b','type':'boolean'}]}"), "07"),
                "f.b");
    }

    @Test
    void versionsMayInterleave() {
        String enumOf = "{'name':'e','type':{'type':'enum','name':'E','symbols':[%s]}}";
        String empty = "{'name':'none','type':{'type':'record','name':'Empty','fields':[]}}";
        byte[] old = paths.record(
                record("{'name':'n','type':'int'},{'name':'was','type':'int'}," + enumOf.formatted("'A'")), "02 04 00");
        byte[] renamed = paths.record(
                record("{'name':'n','type':'long'},{'name':'is','type':'int'}," + enumOf.formatted("'B','A'") + ","
                        + empty),
                "8080808010 06 00");
        Mirror table = paths.table();

        List.of(old, renamed, old, renamed).forEach(record -> table.put(asBytes(record)));

        assertThat(table.schema().fields()).hasToString("[n BIGINT, was INT, e STRING, is INT]");
        assertThat(table.schemaChanges()).isEqualTo(2);
        assertThat(table.printedRows())
                .containsExactly(
                        "[1, 2, 'A', null]",
                        "[2147483648, null, 'B', 3]",
                        "[1, 2, 'A', null]",
                        "[2147483648, null, 'B', 3]");
        assertThat(paths.registry.requests()).isEqualTo(2);
    }

    @Test
    void aMapAtTheTopIsARow() {
        byte[] record = paths.record("{'type':'map','values':'int'}", "02 0261 0e 00");

        assertThat(paths.table().put(asBytes(record)).rows())
                .isEqualTo(new Mirror().put(paths.converted(record)).rows())
                .containsExactly(Map.of("a", 7));
    }

    @Test
    void theIdMayBeAGuidAndMayBeInAHeader() {
        paths.record(row("'int'"), "");
        byte[] guid = WireFormat.guid(paths.registry.guid(1));
        ByteArrayOutputStream prefixed = new ByteArrayOutputStream();
        prefixed.writeBytes(guid);
        prefixed.writeBytes(SEVEN);
        Mirror table = paths.table().put(asBytes(prefixed.toByteArray()));

        for (byte[] id : List.of(guid, WireFormat.serial(1))) {
            SinkRecord bare = asBytes(SEVEN);
            bare.headers().addBytes("__value_schema_id", WireFormat.serial(99)).addBytes("__value_schema_id", id);
            table.put(bare);
        }

        assertThat(table.printedRows()).containsExactly("[7]", "[7]", "[7]");
    }

    @Test
    void aHeaderThatWasReadAsTextIsTheSettingsFaultAndNotTheRecords() {
        paths.record(row("'int'"), "");
        byte[] guid = WireFormat.guid(paths.registry.guid(1));
        SinkRecord bare = asBytes(SEVEN);
        bare.headers().add("__value_schema_id", new SimpleHeaderConverter().toConnectHeader("topic", "", guid));

        assertThatThrownBy(() -> paths.table().put(bare))
                .isExactlyInstanceOf(ConnectException.class)
                .hasMessageContaining("header.converter=");
    }

    @Test
    void jsonStillPasses() {
        assertThat(paths.table().put(asBytes("{\"a\":7}".getBytes(UTF_8))).printedRows())
                .containsExactly("[7]");
    }

    @Test
    void aSchemaThatIsUnknownOrNotAvroMakesABadRecord() {
        int protobuf = paths.registry.register("p", Map.of("schemaType", "PROTOBUF", "schema", "message M {}"));

        assertBad(WireFormat.serial(99), "schema id 99");
        assertBad(WireFormat.serial(protobuf), "PROTOBUF, not Avro");
        assertBad(new byte[] {0, 0}, "wire format");
    }

    @Test
    void aSmallSchemaThatSpellsOutAHugeTreeIsRefused() {
        String type = "{'type':'record','name':'T0','fields':[]}";
        for (int i = 1; i < 60; i++) {
            type = "{'type':'record','name':'T%s','fields':[{'name':'a','type':%s},{'name':'b','type':'T%s'}]}"
                    .formatted(i, type, i - 1);
        }

        assertBad(paths.record(type, ""), "more than 20000 types");
    }

    @Test
    void otherSchemasPastTheLimitsAreRefusedToo() {
        String symbols = numbered(5000, i -> "'S" + i + "'");
        String reuses = numbered(5000, i -> "{'name':'f" + i + "','type':'E'}");
        String chain = numbered(
                30_000,
                i -> "{'type':'record','name':'T%s','fields':[{'name':'a','type':'T%s'}]}"
                        .formatted(i, (i + 1) % 30_000));

        assertBad(
                paths.record(
                        record("{'name':'e','type':{'type':'enum','name':'E','symbols':[" + symbols + "]}}," + reuses),
                        ""),
                "20000 types");
        assertBad(paths.record("{'type':'array','items':".repeat(900) + "'int'" + "}".repeat(900), ""), "128 deep");
        assertBad(paths.record("[" + chain + "]", ""), "128 deep");
    }

    @Test
    void anUnusableSchemaIsFetchedOnceButAnUnknownOneMayStillCome() {
        byte[] unusable = paths.record("'no.such.Type'", "");
        assertBad(unusable, "malformed");
        assertBad(unusable, "malformed");
        assertThat(paths.registry.requests()).as("one for each path").isEqualTo(2);

        assertBad(WireFormat.serial(2), "schema id 2");
        assertThat(paths.table().put(asBytes(paths.record(row("'int'"), "0e"))).printedRows())
                .containsExactly("[7]");
    }

    @ParameterizedTest
    @ValueSource(ints = {503, 401})
    void theRegistrysTroubleHoldsOnlyRecordsOfNewSchemas(int status) {
        SinkRecord known = asBytes(paths.record(row("'int'"), "02"));
        SinkRecord unseen = asBytes(paths.record(row("'long'"), "04"));
        Mirror table = paths.table().put(known);

        paths.registry.failWith(status);
        table.put(known);
        assertThatThrownBy(() -> table.put(unseen)).isInstanceOf(SchemaUnavailableException.class);
        paths.registry.recover();

        assertThat(table.put(unseen).printedRows()).containsExactly("[1]", "[1]", "[2]");
    }

    @Test
    void readingMakesNoObjectsForValues() {
        String item =
                record("{'name':'n','type':['null','long']},{'name':'s','type':'string'},{'name':'d','type':'double'},"
                        + "{'name':'e','type':{'type':'enum','name':'E','symbols':['A']}}");
        byte[] record = paths.record(
                "{'type':'array','items':" + item + "}",
                "d00f" + "02 feff7f 0278 000000000000f03f 00".repeat(1000) + "00");
        Tape tape = new Tape(Limits.DEFAULT);
        Headers headers = new ConnectHeaders();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = 0;

        for (int round = 0; round < 3; round++) {
            tape.clear();
            tape.source(record);
            long before = threads.getCurrentThreadAllocatedBytes();
            paths.format.read("topic", record, headers, false, tape);
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }

        assertThat(tape.size()).isEqualTo(5001);
        assertThat(allocated).isLessThan(1000);
    }

    private void assertBad(byte[] record, String message) {
        assertThatThrownBy(() -> paths.table().put(asBytes(record)))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(message);
        assertThatThrownBy(() -> paths.converted(record))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(message);
    }

    private static String numbered(int count, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(","));
    }

    private static String row(String type) {
        return record("{'name':'f','type':" + type + "}");
    }

    private static String record(String fields) {
        return "{'type':'record','name':'Row','fields':[" + fields + "]}";
    }
}
