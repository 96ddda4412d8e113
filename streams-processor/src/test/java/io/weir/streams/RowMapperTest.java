package io.weir.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.Utf8;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each mapper writes a row, which a join then reads back. */
class RowMapperTest {
    private static final Instant TIME = Instant.parse("2026-03-01T09:00:00.123456Z");

    @TempDir
    Path folder;

    enum Device {
        PHONE
    }

    record Place(String city, double latitude) {}

    record Visit(
            String id, Instant ts, BigDecimal price, Device device, List<Place> places, Map<String, Integer> counts) {}

    record Narrow(String id) {}

    record Town(String city) {}

    record Early(String id, List<Town> places) {}

    record Listed(String id, List<List<String>> places) {}

    record Shouted(String id, List<Town> PLACES) {}

    record Timed(String id, Instant ts) {}

    record Opaque(String id, Object thing) {}

    /** As Avro generates it. */
    public static final class Generated extends SpecificRecordBase {
        public static final Schema SCHEMA$ = new Schema.Parser().parse("""
                {"type": "record", "name": "Generated", "namespace": "io.weir.streams.RowMapperTest", "fields": [
                  {"name": "id", "type": "string"},
                  {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-micros"}}]}""");

        @Override
        public Schema getSchema() {
            return SCHEMA$;
        }

        @Override
        public Object get(int field) {
            return field == 0 ? new Utf8("a") : TIME;
        }

        @Override
        public void put(int field, Object value) {
            throw new UnsupportedOperationException();
        }
    }

    @Test
    void aRecordAddsItsNewColumnsToTheTable() {
        stored(RowMapper.record(Narrow.class), new Narrow("b"));
        Visit visit = new Visit(
                "a", TIME, new BigDecimal("1.5"), Device.PHONE, List.of(new Place("Oslo", 59.9)), Map.of("k", 2));
        assertThat(stored(RowMapper.record(Visit.class), visit).toMap())
                .containsEntry("ts", TIME)
                .containsEntry("price", new BigDecimal("1.5").setScale(18))
                .containsEntry("device", "PHONE")
                .containsEntry("places", List.of(List.of("Oslo", 59.9)))
                .containsEntry("counts", Map.of("k", 2))
                .containsEntry("event_time", Instant.ofEpochMilli(7));
    }

    @Test
    void aNestedRecordAddsItsNewMembers() {
        stored(RowMapper.record(Early.class), new Early("b", List.of(new Town("Rome"))));
        Visit visit = new Visit("a", null, null, null, List.of(new Place("Oslo", 59.9)), null);
        assertThat(stored(RowMapper.record(Visit.class), visit).get("places"))
                .isEqualTo(List.of(List.of("Oslo", 59.9)));
    }

    @Test
    void aFieldOfAnotherShapeOrCaseThanItsColumnIsRefused() {
        stored(RowMapper.record(Early.class), new Early("b", List.of()));
        assertThatThrownBy(() -> stored(RowMapper.record(Listed.class), new Listed("a", List.of(List.of("Oslo")))))
                .hasStackTraceContaining("another shape");
        assertThatThrownBy(() -> stored(RowMapper.record(Shouted.class), new Shouted("a", List.of())))
                .hasStackTraceContaining("PLACES differs only in case");
    }

    @Test
    void aTimeBeyondTheCalendarIsInvalid() {
        stored(RowMapper.jsonText("id STRING, ts TIMESTAMP(3)"), "{\"id\": \"b\"}");
        assertThatThrownBy(() -> stored(RowMapper.record(Timed.class), new Timed("a", Instant.MAX)))
                .hasStackTraceContaining("Field ts: The time is out of range. Use onInvalid");
    }

    @Test
    void malformedAvroTextIsInvalidSinceItWouldEqualOtherText() {
        Schema schema = SchemaBuilder.record("V").fields().requiredString("id").endRecord();
        RowMapper<GenericRecord> mapper = RowMapper.avro(schema);
        GenericRecordBuilder record = new GenericRecordBuilder(schema);
        stored(mapper, record.set("id", new Utf8("\ufffd")).build());
        assertThatThrownBy(() -> stored(
                        mapper, record.set("id", new Utf8(new byte[] {-1})).build()))
                .hasStackTraceContaining("not valid UTF-8");
    }

    @Test
    void aGeneratedAvroClassHasConvertedValues() {
        assertThat(stored(RowMapper.avro(Generated.class), new Generated()).get("ts"))
                .isEqualTo(TIME);
    }

    @Test
    void anAvroRecordIsReadByItsOwnVersionOfTheSchema() {
        String text = """
                {"type": "record", "name": "V", "fields": [{"name": "id", "type": "string"}, %s
                  {"name": "ts", "type": ["null", {"type": "long", "logicalType": "timestamp-%s"}]},
                  {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 2}}]}""";
        Schema newer =
                new Schema.Parser().parse(text.formatted("{\"name\": \"page\", \"type\": \"string\"},", "micros"));
        GenericRecord older = new GenericRecordBuilder(new Schema.Parser().parse(text.formatted("", "millis")))
                .set("id", new Utf8("a"))
                .set("ts", 1500L)
                .set("price", ByteBuffer.wrap(new byte[] {-1}))
                .build();
        assertThat(stored(RowMapper.<GenericRecord>avro(newer), older).toMap())
                .containsEntry("page", null)
                .containsEntry("ts", Instant.ofEpochMilli(1500))
                .containsEntry("price", new BigDecimal("-0.01"));
    }

    @Test
    void jsonIsReadAsTheSinkReadsIt() {
        RowMapper<String> mapper = RowMapper.jsonText("id STRING, ts TIMESTAMP(3), n INT");
        Row row = stored(
                mapper,
                "{\"ID\": \"\\u0061\", \"ts\": \"2026-03-01T10:00:00+01:00\", \"other\": [1], \"_kind\": \"-D\"}");
        assertThat(row.get("ts")).isEqualTo(LocalDateTime.of(2026, 3, 1, 9, 0));
        for (String bad : List.of(
                "", "[]", "{\"id\": \"b\"", "{\"id\": \"b\", \"n\": 1e30}", "{\"n\": 1}", "{\"id\": \"\ud800\"}")) {
            assertThatThrownBy(() -> stored(mapper, bad)).as(bad).hasStackTraceContaining("Use onInvalid");
        }
    }

    @Test
    void anUndeclaredMemberIsIgnoredAtAnyDepth() {
        RowMapper<String> mapper = RowMapper.jsonText("id STRING, place ROW<city STRING>");
        assertThat(stored(mapper, "{\"id\": \"a\", \"place\": {\"city\": \"Oslo\", \"zip\": 1}}")
                        .get("place"))
                .isEqualTo(List.of("Oslo"));
    }

    @Test
    void aValueThatFailsHalfWayLeavesNothingInTheNextRow() {
        WeirTable table = WeirTable.at(folder.resolve("t").toString());
        RowMapper<String> mapper = RowMapper.jsonText("id STRING, places ARRAY<ROW<city STRING, zip INT>>");
        try (Driven<String, String> driven = new Driven<>(
                folder,
                FirstRow.<String, String>in(table, mapper)
                        .createIfAbsent("id")
                        .onInvalid(Fallback.drop())
                        .forTestDriver())) {
            assertThat(driven.wins("""
                            {"id": "b", "places": [{"city": "Rome", "zip": 1}, {"city": "Bern", "zip": "x"}]}""", 0)).isFalse();
            assertThat(driven.wins("""
                            {"id": "a", "places": [{"city": "Oslo", "zip": 2}]}""", 0)).isTrue();
        }
        assertThat(rowA(table).get("places")).isEqualTo(List.of(List.of("Oslo", 2)));
    }

    @Test
    void aFieldNamedAsTheColumnOfTheTaskIsOverruled() {
        stored(RowMapper.jsonText("id STRING"), "{\"id\": \"b\"}");
        Row row = stored(RowMapper.jsonText("id STRING, stream_task INT"), "{\"id\": \"a\", \"stream_task\": 5}");
        assertThat(row.get("stream_task")).isEqualTo(0);
    }

    @Test
    void aTypeWithoutAColumnIsRefusedByName() {
        assertThatThrownBy(() -> RowMapper.record(Opaque.class)).hasMessageContaining("Opaque.thing");
    }

    private <V> Row stored(RowMapper<V> mapper, V value) {
        WeirTable table = WeirTable.at(folder.resolve("t").toUri().toString());
        try (Driven<V, V> driven = new Driven<>(
                folder,
                FirstRow.<String, V>in(table, mapper).createIfAbsent("id").forTestDriver())) {
            driven.send(value, 7);
        }
        return rowA(table);
    }

    private Row rowA(WeirTable table) {
        try (Driven<String, Row> join = new Driven<>(
                folder, LookupJoin.<String, String, Row>left(table, (k, id) -> Key.of(id), (id, row) -> row))) {
            return join.send("a", 0).get(0);
        }
    }
}
