package io.weir.schema.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.schema.internal.event.Skip;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** Records with schemas, as Connect data and as the JSON that JsonConverter makes of it. */
class ConnectSchemasTest {
    private final Mirror asData = new Mirror();
    private final Mirror asBytes = new Mirror();

    @Test
    void anExplicitNullIsNotReplacedByTheDefault() {
        put(SchemaBuilder.string().optional().defaultValue("x"), null);
        assertColumn("STRING", "null");
    }

    @Test
    void versionsThatTakeTurnsChangeTheSchemaOnce() {
        Schema old = SchemaBuilder.struct()
                .field("n", Schema.INT32_SCHEMA)
                .field("gone", Schema.STRING_SCHEMA)
                .build();
        Schema next = SchemaBuilder.struct()
                .field("n", Schema.INT64_SCHEMA)
                .field("added", Schema.OPTIONAL_INT8_SCHEMA)
                .build();
        for (int i = 0; i < 3; i++) {
            put(new Struct(old).put("n", i).put("gone", "g"));
            put(new Struct(next).put("n", 1L << 40));
        }
        assertThat(CasesTest.describe(asData.schema())).isEqualTo("schema n BIGINT, gone STRING, added TINYINT");
        assertThat(List.of(asData.schemaChanges(), asBytes.schemaChanges())).containsOnly(2);
    }

    @Test
    void aFloatKeepsItsValueInAColumnThatIsWider() {
        put(SchemaBuilder.float64(), 0.1);
        put(SchemaBuilder.float32(), 0.1f);
        assertColumn("DOUBLE", "0.1", "0.10000000149011612");
    }

    @Test
    void integersWidenToDecimalsAndThenToText() {
        put(SchemaBuilder.int32(), 7);
        put(decimal(6, 2), new BigDecimal("1.50"));
        assertColumn("DECIMAL(12, 2)", "7.00", "1.50");
        put(decimal(50, 0), BigDecimal.TEN.pow(40));
        put(SchemaBuilder.string(), "n/a");
        assertColumn("STRING", "'7.00'", "'1.50'", "'1" + "0".repeat(40) + "'", "'n/a'");
    }

    @Test
    void aDecimalWithoutPrecisionTakesTheMost() {
        put(Decimal.builder(2), new BigDecimal("-0.01"));
        assertColumn("DECIMAL(38, 2)", "-0.01");
    }

    @Test
    void aDecimalWithoutASchemaIsExact() {
        for (String number : List.of("0.05", "5E+3")) {
            asData.put(record(null, Map.of("v", new BigDecimal(number))));
        }
        assertThat(asData.schema().field("v").type()).hasToString("DECIMAL(38, 18)");
        assertThat(asData.printedRows()).containsExactly("[0.050000000000000000]", "[5000.000000000000000000]");
    }

    @Test
    void specialNumbersAreKept() {
        put(SchemaBuilder.float64(), Double.NaN);
        put(SchemaBuilder.float32(), Float.NEGATIVE_INFINITY);
        assertColumn("DOUBLE", "NaN", "-Infinity");
    }

    @Test
    void aBufferIsItsRemainingBytes() {
        ByteBuffer slice = ByteBuffer.wrap(new byte[] {1, 2, 3, 4}, 1, 2);
        asData.put(record(null, Map.of("v", slice)));
        assertThat(asData.printedRows()).containsExactly("[0x0203]");
        assertThat(slice.remaining()).isEqualTo(2);
    }

    @Test
    void mapsKeepTheTypeOfTheirKeys() {
        put(SchemaBuilder.map(Schema.INT32_SCHEMA, decimal(4, 1).build()), Map.of(1, new BigDecimal("0.5")));
        put(SchemaBuilder.map(Schema.INT32_SCHEMA, decimal(4, 1).build()), Map.of());
        assertColumn("MAP<INT, DECIMAL(4, 1)>", "{1=0.5}", "{}");
    }

    @Test
    void theKeysOfAMapAreNotWidened() {
        put(SchemaBuilder.map(Schema.INT32_SCHEMA, Schema.INT32_SCHEMA), Map.of(1, 1));
        put(SchemaBuilder.map(Schema.INT64_SCHEMA, Schema.INT64_SCHEMA), Map.of(2L, 2L));
        assertColumn("MAP<INT, BIGINT>", "{1=1}", "{2=2}");
    }

    @Test
    void bytesAreNotTakenForTheNumberThatTheirBase64Spells() {
        put(SchemaBuilder.int64(), 1L);
        Schema row = SchemaBuilder.struct().field("v", Schema.BYTES_SCHEMA).build();
        Wire wire = Wire.ofRow(new Struct(row).put("v", Base64.getDecoder().decode("1234")));
        assertThatThrownBy(() -> asBytes.put(wire.asBytes())).hasMessageContaining("cannot be stored as BIGINT");
    }

    @Test
    void aStructWithoutFieldsGetsNoColumn() {
        Schema empty = SchemaBuilder.struct().build();
        Schema row = SchemaBuilder.struct()
                .field("v", Schema.INT8_SCHEMA)
                .field("e", empty)
                .build();
        put(new Struct(row).put("v", (byte) 1).put("e", new Struct(empty)));
        assertColumn("TINYINT", "1");
    }

    @Test
    void aTypeThatContainsItselfEndsInJsonText() {
        SchemaBuilder node = SchemaBuilder.struct().name("Node").optional().field("v", Schema.INT32_SCHEMA);
        node.field("next", node);
        Struct last = new Struct(node).put("v", 3);
        asData.put(record(
                node,
                new Struct(node)
                        .put("v", 1)
                        .put("next", new Struct(node).put("v", 2).put("next", last))));
        assertThat(asData.printedRows()).containsExactly("[1, '{\"next\":{\"next\":null,\"v\":3},\"v\":2}']");
    }

    @Test
    void connectsOwnTimes() {
        put(org.apache.kafka.connect.data.Date.builder(), new Date(-86_400_000L));
        assertColumn("DATE", "1969-12-31");
    }

    @Test
    void timestampsAreConvertedByEachRecordsUnit() {
        put(named(SchemaBuilder.int64(), "Timestamp"), -1L);
        put(named(SchemaBuilder.int64(), "NanoTimestamp"), -1L);
        put(named(SchemaBuilder.string(), "IsoTimestamp"), "2019-07-09T02:28:57.123456Z");
        assertColumn(
                "TIMESTAMP(9)",
                "1969-12-31T23:59:59.999",
                "1969-12-31T23:59:59.999999999",
                "2019-07-09T02:28:57.123456");
    }

    @Test
    void aZonedTimestampWidensForItsSeventhDigit() {
        put(named(SchemaBuilder.string(), "ZonedTimestamp"), "2025-03-01T12:00:00.1234567+02:00");
        assertColumn("TIMESTAMP(9) WITH LOCAL TIME ZONE", "2025-03-01T10:00:00.123456700Z");
    }

    @Test
    void infinityIsTheLastInstantAtEachPrecision() {
        put(named(SchemaBuilder.int64(), "Timestamp"), 9_223_372_036_825_200_000L);
        put(named(SchemaBuilder.int64(), "Timestamp"), -9_223_372_036_832_400_000L);
        assertColumn("TIMESTAMP(3)", "+294247-01-10T04:00:54.775", "-290308-12-21T19:59:05.225");
    }

    @Test
    void infinityInNanosecondsIsNoTimeIn2262() {
        put(named(SchemaBuilder.int64(), "NanoTimestamp"), Long.MAX_VALUE);
        put(named(SchemaBuilder.int64(), "NanoTimestamp"), Long.MIN_VALUE);
        put(named(SchemaBuilder.int64(), "NanoTimestamp"), Long.MAX_VALUE - 1);
        assertColumn(
                "TIMESTAMP(9)",
                "+294247-01-10T04:00:54.775807",
                "-290308-12-21T19:59:05.225",
                "2262-04-11T23:47:16.854775806");
    }

    @Test
    void datesInIsoStringModeEndInAZone() {
        put(named(SchemaBuilder.string(), "IsoDate"), "2019-07-09Z");
        put(named(SchemaBuilder.string(), "IsoDate"), "-5877611-06-22Z");
        assertColumn("DATE", "2019-07-09", "-5877611-06-22");
    }

    @Test
    void fineTimesOfDayAreText() {
        put(named(SchemaBuilder.int64(), "NanoTime"), 1L);
        put(named(SchemaBuilder.int64(), "MicroTime"), -500_000L);
        assertColumn("STRING", "'00:00:00.000000001'", "'-00:00:00.5'");
    }

    @Test
    void theEndOfTheDayDoesNotWrapToItsStart() {
        assertThatThrownBy(() -> put(named(SchemaBuilder.int32(), "Time"), 86_400_000))
                .hasMessage("Field 'v': TIME holds 00:00:00 to 23:59:59.999. Declare the column as STRING.");
    }

    @Test
    void anUnknownNameIsItsBaseType() {
        put(named(SchemaBuilder.int64(), "SomethingNew"), 5L);
        assertColumn("BIGINT", "5");
    }

    @Test
    void aTablesOwnColumnsDoNotMakeAnEnvelope() {
        Schema inner = SchemaBuilder.struct().field("x", Schema.INT32_SCHEMA).build();
        Schema row = SchemaBuilder.struct()
                .name("shop.log.Value")
                .field("op", Schema.STRING_SCHEMA)
                .field("source", inner)
                .field("after", inner)
                .build();
        put(new Struct(row)
                .put("op", "d")
                .put("source", new Struct(inner).put("x", 1))
                .put("after", new Struct(inner).put("x", 2)));
        assertThat(asData.printedRows()).containsExactly("['d', [1], [2]]");
    }

    @Test
    void textValuesAreParsedAndEmptyOnesAreTombstones() {
        asData.put(record(Schema.OPTIONAL_STRING_SCHEMA, "\uFEFF {\"a\":1}\r\n"));
        asData.put(record(Schema.OPTIONAL_BYTES_SCHEMA, new byte[0]));
        assertThat(asData.printedRows()).containsExactly("[1]");
        assertThat(asData.skips()).containsExactly(Skip.EMPTY);
    }

    @Test
    void avroWithoutARegistryNamesTheSetting() {
        assertThatThrownBy(() -> asData.put(record(null, new byte[] {0, 0, 0, 0, 1, 2})))
                .hasMessageContaining("weir.schema.registry.url");
    }

    private static SchemaBuilder decimal(int precision, int scale) {
        return Decimal.builder(scale).parameter("connect.decimal.precision", Integer.toString(precision));
    }

    private static SchemaBuilder named(SchemaBuilder base, String name) {
        return base.name("io.debezium.time." + name);
    }

    private void put(SchemaBuilder field, Object value) {
        put(new Struct(SchemaBuilder.struct().field("v", field.build()).build()).put("v", value));
    }

    private void put(Struct row) {
        asData.put(record(row.schema(), row));
        asBytes.put(Wire.ofRow(row).asBytes());
        assertThat(asBytes.schema()).isEqualTo(asData.schema());
        assertThat(asBytes.printedRows()).isEqualTo(asData.printedRows());
    }

    private void assertColumn(String type, String... values) {
        assertThat(CasesTest.describe(asData.schema())).isEqualTo("schema v " + type);
        assertThat(asData.printedRows())
                .isEqualTo(Stream.of(values).map(value -> "[" + value + "]").toList());
    }

    private static SinkRecord record(Schema schema, Object value) {
        return new SinkRecord("topic", 0, null, null, schema, value, 0);
    }
}
