package io.weir.connect.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.registry.stub.StubRegistry;
import io.weir.schema.avro.WeirAvroConverter;
import io.weir.store.api.Table;
import io.weir.store.data.Batch;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the records look like. */
class RecordsTest extends SourceFixture {
    private static final String EVERY_TYPE = """
            id INT, b BOOLEAN, i8 TINYINT, i16 SMALLINT, i64 BIGINT, f FLOAT, d DOUBLE, small DECIMAL(6, 2),
            wide DECIMAL(30, 5), `odd name` STRING, raw BYTES, day DATE, t TIME(3), ms TIMESTAMP(3), us TIMESTAMP(6),
            ns TIMESTAMP(9), zoned TIMESTAMP(6) WITH LOCAL TIME ZONE, list ARRAY<ROW<x INT>>, map MAP<STRING, DATE>,
            pairs MAP<INT, ROW<y STRING>>""";

    @Test
    void changesPairUpByKey() {
        create(KEYED, INPUT, "bucket=1");
        worker.start(1);
        commit("+I 1 a", "-U 2 b", "+U 2 c", "-U 3 d", "+U 4 e", "-D 5 f", "-U 6 g");

        assertThat(events(worker.drain()))
                .containsExactly(
                        "c 1 >a",
                        "u 2 b>c",
                        "d 3 d>",
                        "tombstone 3",
                        "u 4 >e",
                        "d 5 f>",
                        "tombstone 5",
                        "d 6 g>",
                        "tombstone 6");
        Struct source = ((Struct) worker.topic.get(0).value()).getStruct("source");
        assertThat(source.toString()).contains("db=db,table=t,snapshot_id=1");
        assertThat(worker.topic.get(0).topic()).isEqualTo("db.t");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "upsert    | Struct{id=1,v=a}; Struct{id=1,v=b}; null",
                "changelog | Struct{_kind=+I,id=1,v=a}; Struct{_kind=-U,id=1,v=a}; Struct{_kind=+U,id=1,v=b}; Struct{_kind=-D,id=1,v=b}"
            })
    void theOtherEnvelopesHoldPlainRows(String envelope, String values) {
        create(KEYED, LOOKUP);
        commit("+I 1 a");
        worker.with("weir.envelope", envelope)
                .with("weir.topic", "out-${table}")
                .start(1);
        commit("+U 1 b");
        commit("-D 1 x");

        assertThat(worker.drain()).map(record -> String.valueOf(record.value())).containsExactly(values.split("; "));
        assertThat(worker.topic)
                .allMatch(record -> record.topic().equals("out-t")
                        && record.key().toString().equals("Struct{id=1}"));
    }

    @ParameterizedTest
    @ValueSource(strings = {LOOKUP + " bucket=4", LOOKUP, INPUT, "bucket=2"})
    void aTruncationDeletesEachKeyThoughOneTaskIsBehind(String options) {
        create(KEYED, options);
        commit(inserts(0, 10, "a"));
        worker.start(2).drain();
        commit("+I 1 b", "-D 2 a");
        truncate();
        worker.drain(0, worker::deliver);
        commit(inserts(5, 15, "c"));
        worker.drain();

        assertThat(byKey(worker.topic).get(1)).endsWith("d 1 b>", "tombstone 1");
        assertThat(byKey(worker.topic).get(2)).containsExactly("r 2 >a", "d 2 a>", "tombstone 2");
        assertMirrored();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "merge-engine=first-row", "merge-engine=first-row " + LOOKUP})
    void eventTablesSendEachRowOnceAndNoTruncation(String options) {
        create(options.isEmpty() ? Schema.parse("id INT, v STRING") : KEYED, options);
        commit("+I 1 a");
        worker.start(1);
        commit(options.isEmpty() ? new String[] {"+I 2 b"} : new String[] {"+I 1 again", "+I 2 b"});
        table().maintenance().compactFully();
        truncate();
        commit("+I 3 c");

        assertThat(events(worker.drain())).containsExactly("r 1 >a", "c 2 >b", "c 3 >c");
        assertThat(worker.topic).allMatch(record -> (record.key() == null) == options.isEmpty());
    }

    @Test
    void rowsFollowTheirSnapshotsSchemaAndKeysStayTheSame() {
        create(KEYED, LOOKUP);
        worker.start(1);
        commit("+I 1 a");
        table().evolve(KEYED.withFields(Field.parseAll("id INT NOT NULL, v STRING, w STRING")));
        commit("+U 1 b new");

        List<SourceRecord> records = worker.drain();

        assertThat(records.get(0).valueSchema().field("after").schema().field("w"))
                .isNull();
        assertThat(records.get(1).value().toString()).contains("before=Struct{id=1,v=a},after=Struct{id=1,v=b,w=new}");
        assertThat(records.get(1).keySchema()).isEqualTo(records.get(0).keySchema());
    }

    @Test
    void everyTypeKeepsItsMeaningInJsonAndAvro() {
        Table table = create(Schema.parse(EVERY_TYPE).withPrimaryKey("id"));
        LocalDateTime time = LocalDateTime.parse("1969-12-31T23:59:58.123456789");
        Object[] nulls = new Object[table.schema().fields().size()];
        nulls[0] = 2;
        Batch rows = new Batch(table.schema().fields())
                .add(
                        RowKind.INSERT,
                        1,
                        true,
                        -8,
                        -16,
                        Long.MIN_VALUE,
                        0.5f,
                        -0.25,
                        new BigDecimal("-1.50"),
                        new BigDecimal("1234567890123456789012345.00001"),
                        "é",
                        new byte[] {0, -1},
                        LocalDate.of(1500, 1, 1),
                        LocalTime.parse("23:59:59.999"),
                        time.withNano(123_000_000),
                        time.withNano(123_456_000),
                        time,
                        time.withNano(123_456_000).toInstant(ZoneOffset.UTC),
                        Arrays.asList(List.of(7), null),
                        Map.of("k", LocalDate.EPOCH),
                        Map.of(3, List.of("y")))
                .add(RowKind.INSERT, nulls);
        commit(table, rows);
        List<SourceRecord> records = worker.start(1).drain();

        try (JsonConverter json = new JsonConverter()) {
            json.configure(Map.of("schemas.enable", "false", "decimal.format", "numeric"), false);
            byte[] text = json.fromConnectData(
                    "t", records.get(0).valueSchema(), records.get(0).value());
            assertThat(new String(text, StandardCharsets.UTF_8)).contains("""
                    {"id":1,"b":true,"i8":-8,"i16":-16,"i64":-9223372036854775808,"f":0.5,"d":-0.25,"small":-1.50,\
                    "wide":1234567890123456789012345.00001,"odd name":"é","raw":"AP8=","day":-171664,"t":86399999,\
                    "ms":-1877,"us":-1876544,"ns":-1876543211,"zoned":"1969-12-31T23:59:58.123456Z",\
                    "list":[{"x":7},null],"map":{"k":0},"pairs":[[3,{"y":"y"}]]}""");
            json.configure(Map.of(), false);
            assertRoundTrip(json, records);
        }
        try (StubRegistry registry = StubRegistry.start()) {
            Converter avro = new WeirAvroConverter();
            avro.configure(Map.of("schema.registry.url", registry.url()), false);
            assertRoundTrip(avro, records);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {INPUT, "changelog-producer=none"})
    void aDeleteOfOnlyTheKeyIsSentThoughColumnsAreNotNull(String producer) {
        Schema strict = Schema.parse("""
                id INT, v STRING NOT NULL, n INT NOT NULL, wide DECIMAL(30, 2) NOT NULL, ns TIMESTAMP(9) NOT NULL,
                list ARRAY<INT> NOT NULL, nested ROW<x INT NOT NULL> NOT NULL""");
        Table table = create(strict.withPrimaryKey("id"), producer);
        worker.start(1);
        commit(table, new Batch(table.schema().fields()).add(RowKind.DELETE, 1, null, null, null, null, null, null));

        List<SourceRecord> records = worker.drain();

        assertThat(events(records)).containsExactly("d 1 >", "tombstone 1");
        assertThat(((Struct) records.get(0).value()).getStruct("before").get("n"))
                .isEqualTo(0);
    }

    @Test
    void aTimeThatNanosecondsCannotHoldIsNotWrapped() {
        Table table = create(Schema.parse("id INT, ns TIMESTAMP(9)"));
        commit(table, new Batch(table.schema().fields()).add(RowKind.INSERT, 1, LocalDateTime.of(9999, 1, 1, 0, 0)));

        assertThatThrownBy(worker.start(1)::drain).hasMessageContainingAll("db.t.ns", "TIMESTAMP(6)");
    }

    @Test
    void aPollOfLargeRowsEndsByBytes() {
        create(KEYED);
        commit(inserts(0, 40, "x".repeat(1 << 19)));

        assertThat(worker.start(1).next(0)).hasSizeBetween(1, 9);
    }

    @Test
    void connectorBoundariesEndWithASnapshotOrAfterTenSeconds() {
        create(KEYED, LOOKUP);
        worker.definesTransactions = true;
        worker.with("weir.poll.max.records", 2).start(1);
        commit(inserts(0, 4, "a"));
        commit(inserts(4, 9, "a"));
        commit(inserts(9, 39, "a"));

        worker.drain();

        // Each of the worker's polls takes a second.
        assertThat(worker.transactions).hasSize(4).startsWith(4, 9).endsWith(39);
    }

    private static void assertRoundTrip(Converter converter, List<SourceRecord> records) {
        for (SourceRecord record : records) {
            byte[] bytes = converter.fromConnectData("t", record.valueSchema(), record.value());
            Struct sent = ((Struct) record.value()).getStruct("after");
            Struct back = ((Struct) converter.toConnectData("t", bytes).value()).getStruct("after");
            for (var field : sent.schema().fields()) {
                Object value = back.get(field.name());
                assertThat(back.schema().field(field.name()).schema().name())
                        .isEqualTo(field.schema().name());
                assertThat(shown(value)).as(field.name()).isEqualTo(shown(sent.get(field)));
            }
        }
    }

    private static Object shown(Object value) {
        if (value instanceof java.util.Date date) {
            return date.getTime();
        }
        return value instanceof byte[] bytes
                ? ByteBuffer.wrap(bytes)
                : value instanceof ByteBuffer ? value : String.valueOf(value);
    }
}
