package io.weir.schema.avro;

import static org.apache.kafka.connect.data.Schema.INT32_SCHEMA;
import static org.apache.kafka.connect.data.Schema.OPTIONAL_STRING_SCHEMA;
import static org.apache.kafka.connect.data.Schema.STRING_SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What Connect schemas and values become in Avro, and what comes back. */
class MappingTest extends ConverterTestBase {
    static Stream<SchemaAndValue> values() {
        Schema point = SchemaBuilder.struct().field("x", INT32_SCHEMA).build();
        return Stream.of(
                of(SchemaBuilder.int8().defaultValue((byte) -1), Byte.MIN_VALUE),
                of(SchemaBuilder.int16().optional().defaultValue((short) 3), Short.MAX_VALUE),
                of(
                        SchemaBuilder.int64()
                                .name("io.debezium.time.MicroTimestamp")
                                .version(1)
                                .defaultValue(0L),
                        Long.MIN_VALUE),
                of(SchemaBuilder.float32().defaultValue(0.1f), Float.NaN),
                of(SchemaBuilder.float64().optional().defaultValue(Double.NaN), -0.0),
                of(SchemaBuilder.float64().defaultValue(Double.NEGATIVE_INFINITY), Double.MIN_VALUE),
                of(SchemaBuilder.bool().optional().defaultValue(true), false),
                of(
                        SchemaBuilder.string()
                                .doc("A comment")
                                .parameter("allowed", "a,b")
                                .defaultValue(""),
                        "城\uFFFD😀\0"),
                of(SchemaBuilder.bytes().defaultValue(new byte[] {0, -1}), new byte[0]),
                of(Decimal.builder(2).optional().defaultValue(new BigDecimal("-1.50")), new BigDecimal("0.00")),
                of(Decimal.builder(2046).parameter("connect.decimal.precision", "5"), BigDecimal.valueOf(7, 2046)),
                of(Decimal.builder(0).parameter("connect.fixed.size", "4"), new BigDecimal(-2)),
                of(Date.builder().defaultValue(new java.util.Date(0)), new java.util.Date(-86_400_000)),
                of(Time.builder(), new java.util.Date(86_399_999)),
                of(Timestamp.builder().optional(), new java.util.Date(-1)),
                of(SchemaBuilder.array(OPTIONAL_STRING_SCHEMA).defaultValue(List.of("a")), Arrays.asList("b", null)),
                of(SchemaBuilder.array(STRING_SCHEMA).optional().defaultValue(List.of()), List.of()),
                of(SchemaBuilder.map(STRING_SCHEMA, INT32_SCHEMA).defaultValue(Map.of("a", 1)), Map.of("", 2)),
                of(SchemaBuilder.map(INT32_SCHEMA, point), Map.of(1, new Struct(point).put("x", 2))),
                of(SchemaBuilder.map(OPTIONAL_STRING_SCHEMA, INT32_SCHEMA), Collections.singletonMap(null, 1)),
                of(
                        SchemaBuilder.map(
                                INT32_SCHEMA,
                                SchemaBuilder.map(point, STRING_SCHEMA).build()),
                        Map.of(1, Map.of(new Struct(point).put("x", 2), "a"))));
    }

    private static SchemaAndValue of(SchemaBuilder schema, Object value) {
        return new SchemaAndValue(schema.build(), value);
    }

    @ParameterizedTest
    @MethodSource("values")
    void aFieldComesBackAsItWasInASchemaThatStrictParsersTake(SchemaAndValue field) {
        Schema schema = SchemaBuilder.struct().field("f", field.schema()).build();
        Struct value = new Struct(schema).put("f", field.value());

        SchemaAndValue back = roundTrip(schema, value);

        assertThat(back.schema()).isEqualTo(schema);
        assertThat(back.value()).isEqualTo(value);
        assertThat(new org.apache.avro.Schema.Parser().parse(registry.schema(1)).getFields())
                .hasSize(1);
    }

    @Test
    void aNullStaysNullUnlessToldOtherwise() {
        Schema lang = SchemaBuilder.string().optional().defaultValue("x").build();
        Schema schema = SchemaBuilder.struct().field("lang", lang).build();
        String substitute = "ignore.default.for.nullables=false";
        byte[] kept = converter().fromConnectData(TOPIC, schema, new Struct(schema));
        byte[] replaced = converter(substitute).fromConnectData(TOPIC, schema, new Struct(schema));

        assertThat(field(converter().toConnectData(TOPIC, kept), "lang")).isNull();
        assertThat(field(converter().toConnectData(TOPIC, replaced), "lang")).isEqualTo("x");
        assertThat(field(converter(substitute).toConnectData(TOPIC, kept), "lang"))
                .isEqualTo("x");
    }

    @Test
    void namesThatAvroForbidsAreRestoredOrScrubbed() {
        List<String> names = List.of("unit price", "unit_price", "unit+price", "1st", "a.b", "城市", "$");
        SchemaBuilder builder = SchemaBuilder.struct().name("my-server.2024.order items.int");
        names.forEach(name -> builder.field(name, STRING_SCHEMA));
        Struct value = new Struct(builder.build());
        names.forEach(name -> value.put(name, name));

        assertThat(roundTrip(value.schema(), value).value()).isEqualTo(value);
        assertThat(new org.apache.avro.Schema.Parser().parse(registry.schema(1)).getFullName())
                .isEqualTo("my_server.x2024.order_items.int_");
        SchemaAndValue scrubbed = roundTrip(value.schema(), value, "scrub.invalid.names=true");
        assertThat(scrubbed.schema().fields().stream().map(Field::name))
                .containsExactly(
                        "unit_price_2", "unit_price", "unit_2Bprice", "x1st", "a_b", "x_E5_9F_8E_E5_B8_82", "x_24");
        assertThat(scrubbed.schema().fields().stream().map(field -> field(scrubbed, field.name())))
                .isEqualTo(names);
    }

    @Test
    void structsThatShareANameKeepTheirDifferences() {
        Schema plain =
                SchemaBuilder.struct().name("Point").field("x", INT32_SCHEMA).build();
        Schema noted = SchemaBuilder.struct()
                .name("Point")
                .parameter("column", "b")
                .field("x", INT32_SCHEMA)
                .build();
        Schema optional = SchemaBuilder.struct()
                .name("Point")
                .optional()
                .field("x", INT32_SCHEMA)
                .build();
        Schema schema = SchemaBuilder.struct()
                .name("db.Value")
                .field("a", plain)
                .field("b", noted)
                .field("c", optional)
                .build();
        Struct value =
                new Struct(schema).put("a", new Struct(plain).put("x", 1)).put("b", new Struct(noted).put("x", 2));

        assertThat(roundTrip(schema, value)).isEqualTo(new SchemaAndValue(schema, value));
        assertThat(registry.schema(1)).contains("\"Point2\"").doesNotContain("Point3");
    }

    @Test
    void bytesAtTheTopAreRawAndABufferGivesWhatRemains() {
        ByteBuffer slice = ByteBuffer.wrap(new byte[] {1, 2, 3, 4}, 1, 2);

        byte[] record = converter().fromConnectData(TOPIC, Schema.BYTES_SCHEMA, slice);

        assertThat(HexFormat.of().formatHex(record)).isEqualTo("00000000010203");
        assertThat(converter().toConnectData(TOPIC, record).value()).isEqualTo(new byte[] {2, 3});
        assertThat(slice.remaining()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ['null','int','string']                                          | 04 0278
            ['null','int','string']                                          | 00
            ['int',{'type':'record','name':'a.X','fields':[]},{'type':'record','name':'b.X','fields':[]}] | 04
            ['string',{'type':'enum','name':'a.E','symbols':['A','B']}]      | 02 02
            [{'type':'array','items':'int'},{'type':'map','values':'int'}]   | 02 02 0278 04 00
            {'type':'fixed','name':'F','size':2}                             | 0102
            {'type':'long','logicalType':'timestamp-micros'}                 | 01
            {'type':'long','logicalType':'local-timestamp-nanos'}            | 01
            """)
    void otherProducersAvroIsWrittenBackAsItCame(String type, String datum) {
        byte[] record = record("{'type':'record','name':'R','fields':[{'name':'f','type':" + type + "}]}", datum);
        WeirAvroConverter converter = converter("enhanced.avro.schema.support=true");
        SchemaAndValue read = converter.toConnectData(TOPIC, record);

        byte[] again = converter.fromConnectData(TOPIC, read.schema(), read.value());

        assertThat(Arrays.copyOfRange(again, 5, again.length)).isEqualTo(Arrays.copyOfRange(record, 5, record.length));
        assertThat(converter.toConnectData(TOPIC, again)).isEqualTo(read);
    }

    @Test
    void mappingSettingsTakeEffect() {
        Schema micros = SchemaBuilder.int64().name("io.debezium.time.MicroTime").build();
        Schema map = SchemaBuilder.map(OPTIONAL_STRING_SCHEMA, INT32_SCHEMA).build();
        SchemaAndValue single =
                converter("flatten.singleton.unions=false").toConnectData(TOPIC, record("['int']", "00 0e"));

        assertThat(schemaOf(converter("connect.meta.data=false").fromConnectData(TOPIC, micros, 1L)))
                .isEqualTo("'long'");
        assertThat(schemaOf(converter("allow.optional.map.keys=true").fromConnectData(TOPIC, map, Map.of())))
                .isEqualTo("{'type':'map','values':'int'}");
        assertThat(field(single, "int")).isEqualTo(7);
        assertThat(roundTrip(single.schema(), single.value()).value()).isEqualTo(7);
        assertThat(converter().toConnectData(TOPIC, record("['int']", "00 0e")).value())
                .isEqualTo(7);
    }

    @Test
    void aDefaultThatDoesNotFitIsIgnored() {
        byte[] record =
                record("{'type':'record','name':'R','fields':[{'name':'a-b','type':'int','default':'x'}]}", "0e");

        SchemaAndValue read = converter().toConnectData(TOPIC, record);

        assertThat(read.schema().field("a-b").schema()).isEqualTo(INT32_SCHEMA);
        assertThat(field(read, "a-b")).isEqualTo(7);
    }

    @Test
    void aDefaultThatCannotBeWrittenCostsNoRecord() {
        Schema price = Decimal.builder(1).defaultValue(new BigDecimal("0.15")).build();

        assertThat(roundTrip(price, new BigDecimal("2.5")).value()).isEqualTo(new BigDecimal("2.5"));
    }

    @Test
    void whatAvroCannotCarryIsRefused() {
        Schema inner = SchemaBuilder.struct().field("text", STRING_SCHEMA).build();
        Schema outer = SchemaBuilder.struct()
                .field("in", SchemaBuilder.array(inner).build())
                .build();
        Struct halfPair = new Struct(outer).put("in", List.of(new Struct(inner).put("text", "\uD83D")));
        SchemaBuilder cyclic = SchemaBuilder.struct().name("Node").optional();
        cyclic.field("next", cyclic);

        assertRefused(outer, halfPair, "field in.text: the text holds half a surrogate pair");
        assertRefused(inner, new Struct(inner), "field text: it is null, but not optional");
        assertRefused(Decimal.schema(1), new BigDecimal("0.15"), "more than 1 fraction digits");
        assertRefused(INT32_SCHEMA, 1L << 40, "out of range for INT32");
        assertRefused(STRING_SCHEMA, 1, "a java.lang.Integer is no value for STRING");
        assertRefused(cyclic, new Struct(cyclic), "The schema contains itself");
        assertRefused(null, "x", "it has no schema");
    }

    private void assertRefused(Schema schema, Object value, String message) {
        assertThatThrownBy(() -> converter().fromConnectData(TOPIC, schema, value))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(message);
    }

    private static Object field(SchemaAndValue read, String name) {
        return ((Struct) read.value()).getWithoutDefault(name);
    }
}
