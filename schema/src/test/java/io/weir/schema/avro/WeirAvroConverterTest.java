package io.weir.schema.avro;

import static org.apache.kafka.connect.data.Schema.INT64_SCHEMA;
import static org.apache.kafka.connect.data.Schema.OPTIONAL_STRING_SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.storage.Converter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The wire format, the settings that choose a schema, and what happens when the registry is in trouble. */
class WeirAvroConverterTest extends ConverterTestBase {
    private static final Schema CLICK = SchemaBuilder.struct()
            .name("ads.Click")
            .field("id", INT64_SCHEMA)
            .field("ad", OPTIONAL_STRING_SCHEMA)
            .build();
    private static final Struct SEVEN = new Struct(CLICK).put("id", 7L).put("ad", "x");
    private static final String LOOK_UP = "auto.register.schemas=false";

    @Test
    void isFoundByServiceLoading() {
        assertThat(ServiceLoader.load(Converter.class).stream()
                        .map(provider -> provider.type().getName()))
                .contains(WeirAvroConverter.class.getName());
    }

    @Test
    void writesThePrefixFormAndAsksOncePerSchema() {
        WeirAvroConverter converter = converter();
        for (int i = 0; i < 3; i++) {
            byte[] record = converter.fromConnectData(TOPIC, CLICK, SEVEN);
            assertThat(HexFormat.of().formatHex(record)).isEqualTo("00000000010e020278");
            assertThat(converter.toConnectData(TOPIC, record)).isEqualTo(new SchemaAndValue(CLICK, SEVEN));
        }
        assertThat(registry.requests()).isEqualTo(2);
    }

    @Test
    void theCacheIsBounded() {
        WeirAvroConverter converter = converter("max.schemas.per.subject=2");
        byte[] a = record("'int'", "02");
        byte[] b = record("'long'", "02");
        byte[] c = record("'boolean'", "01");

        List.of(a, b, a, c, a).forEach(record -> converter.toConnectData(TOPIC, record));
        assertThat(registry.requests()).isEqualTo(3);
        converter.toConnectData(TOPIC, b);
        assertThat(registry.requests()).isEqualTo(4);
    }

    @Test
    void writesTheHeaderFormAndDropsAStaleHeader() {
        Headers headers = new RecordHeaders();
        byte[] bare = converter(
                        "value.schema.id.serializer=io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer")
                .fromConnectData(TOPIC, headers, CLICK, SEVEN);

        assertThat(HexFormat.of().formatHex(bare)).isEqualTo("0e020278");
        assertThat(HexFormat.of()
                        .formatHex(headers.lastHeader("__value_schema_id").value()))
                .isEqualTo("01" + registry.guid(1).toString().replace("-", ""));
        assertThat(converter().toConnectData(TOPIC, headers, bare).value()).isEqualTo(SEVEN);

        byte[] prefixed = converter().fromConnectData(TOPIC, headers, INT64_SCHEMA, 5L);
        assertThat(converter().toConnectData(TOPIC, headers, prefixed).value()).isEqualTo(5L);
    }

    @Test
    void nullsPassWithoutTheRegistry() {
        assertThat(converter().fromConnectData(TOPIC, CLICK, null)).isNull();
        assertThat(converter().toConnectData(TOPIC, null)).isEqualTo(SchemaAndValue.NULL);
        assertThat(registry.requests()).isZero();
    }

    @Test
    void namesSubjectsAsTold() {
        WeirAvroConverter keys = new WeirAvroConverter();
        keys.configure(Map.of("schema.registry.url", List.of(registry.url()), "schemas.enable", "true"), true);
        keys.fromConnectData(TOPIC, INT64_SCHEMA, 1L);
        converter().fromConnectData("a b/c+d", CLICK, SEVEN);
        converter("value.subject.name.strategy=RecordNameStrategy").fromConnectData(TOPIC, CLICK, SEVEN);
        converter("value.subject.name.strategy=io.confluent.kafka.serializers.subject.TopicRecordNameStrategy")
                .fromConnectData(TOPIC, CLICK, SEVEN);

        assertThat(registry.subjects()).containsExactly("a b/c+d-value", "ads.Click", "t-ads.Click", "t-key");
    }

    @Test
    void looksUpWithoutRegistering() {
        assertThatThrownBy(() -> converter(LOOK_UP).fromConnectData(TOPIC, CLICK, SEVEN))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("t-value", "auto.register.schemas=true");
        assertThat(registry.subjects()).isEmpty();

        byte[] registered = converter().fromConnectData(TOPIC, CLICK, SEVEN);
        assertThat(converter(LOOK_UP).fromConnectData(TOPIC, CLICK, SEVEN)).isEqualTo(registered);
    }

    @Test
    void writesUnderARegisteredSchemaByFieldName() {
        record(click("{'name':'id','type':'int'},{'name':'ad','type':'string'}"), "");
        byte[] latest = record(
                click(
                        "{'name':'ad','type':['string','null']},{'name':'n','type':'int','default':3},{'name':'id','type':'long'}"),
                "00 0278 06 0e");

        assertThat(converter(LOOK_UP, "use.latest.version=true").fromConnectData(TOPIC, CLICK, SEVEN))
                .isEqualTo(latest);
        assertThat(HexFormat.of()
                        .formatHex(converter(LOOK_UP, "use.schema.id=1").fromConnectData(TOPIC, CLICK, SEVEN)))
                .isEqualTo("00000000010e0278");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'name':'id','type':'long'}                                                       | lacks the fields [ad]
            {'name':'id','type':'double'},{'name':'ad','type':'string'}                       | field id: it is INT64, but FLOAT64
            {'name':'id','type':'long'},{'name':'ad','type':'string'},{'name':'n','type':'int'} | requires the field n
            """)
    void refusesARegisteredSchemaThatWouldChangeTheRecord(String fields, String message) {
        record(click(fields), "");

        assertThatThrownBy(() -> converter(LOOK_UP, "use.latest.version=true").fromConnectData(TOPIC, CLICK, SEVEN))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(message);
    }

    @Test
    void refusesToWriteInClearWhatARuleWouldEncrypt() {
        Map<String, ?> rules = Map.of("domainRules", List.of(Map.of("type", "ENCRYPT")));
        registry.register("t-value", Map.of("schema", "\"long\"", "ruleSet", rules));

        assertThatThrownBy(() -> converter(LOOK_UP, "use.latest.version=true").fromConnectData(TOPIC, INT64_SCHEMA, 1L))
                .hasMessageContaining("has rules");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            generalized.sum.type.support=true             | no setting generalized.sum.type.support
            rule.executors=encrypt                        | no setting rule.executors
            schema.registry.uri=x                         | no setting schema.registry.uri
            basic.auth.credentials.source=SASL_INHERIT    | basic.auth.credentials.source
            value.subject.name.strategy=com.example.Mine  | value.subject.name.strategy
            use.latest.version=true                       | set auto.register.schemas=false
            schema.registry.max.retries=5                 | also set without its prefix
            schema.registry.url=                          | Set schema.registry.url
            """)
    void refusesASettingThatWouldNotWork(String setting, String message) {
        assertThatThrownBy(() -> converter(setting))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    @Test
    void waitsOutAnOutage() {
        byte[] record = record("'int'", "0e");
        registry.failWith(503);

        CompletableFuture<SchemaAndValue> read =
                CompletableFuture.supplyAsync(() -> converter().toConnectData(TOPIC, record));
        while (registry.requests() < 2 && !read.isDone()) {
            LockSupport.parkNanos(10_000_000);
        }
        registry.recover();

        assertThat(read.join().value()).isEqualTo(7);
    }

    @ParameterizedTest
    @CsvSource({"503, outage.wait.ms=0", "401, outage.wait.ms=-1", "403, outage.wait.ms=-1"})
    void givesUpWithSomethingThatConnectCannotTolerate(int status, String patience) {
        byte[] record = record("'int'", "0e");
        registry.failWith(status);

        assertThatThrownBy(() -> converter(patience).toConnectData(TOPIC, record))
                .isNotInstanceOf(Exception.class)
                .hasCauseInstanceOf(RetriableException.class);
        assertThatThrownBy(() -> converter(patience).fromConnectData(TOPIC, CLICK, SEVEN))
                .isNotInstanceOf(Exception.class)
                .hasMessageContaining("HTTP " + status);
    }

    private static String click(String fields) {
        return "{'type':'record','name':'Click','fields':[" + fields + "]}";
    }
}
