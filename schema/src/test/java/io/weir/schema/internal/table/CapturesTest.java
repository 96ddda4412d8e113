package io.weir.schema.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.weir.schema.internal.value.Limits;
import io.weir.store.data.DataType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Every capture, with no settings, ends on the rows of its database, through both converters. */
class CapturesTest {
    private static final String LAST_DAY = LocalDate.ofEpochDay(2_146_033_979).toString();
    private static final String FIRST_DAY = LocalDate.ofEpochDay(-2_147_472_691).toString();
    private static final String POINT = "[1.5, 2.0, 0101000000000000000000f83f0000000000000040, null]";
    private static final String LATEST = "+294247-01-10T04:00:54.775807";
    private static final String EARLIEST = "-290308-12-21T19:59:05.225";

    /** Where the events say less than the database, or say it otherwise: what they say, by capture and column, row by row. */
    private static final Map<String, List<String>> CARRIED = Map.ofEntries(
            carried("pg-special-values n", null, null, "0.00", null),
            carried("pg-special-values n_free", null, null, null, null),
            carried("pg-special-values d", LAST_DAY, LAST_DAY, FIRST_DAY, "+12026-01-01"),
            carried("pg-special-values ts", LATEST, LATEST, EARLIEST, "+12026-01-01T00:00:00"),
            carried("pg-special-values tstz", LATEST + "Z", LATEST + "Z", EARLIEST + "Z", "+12026-01-01T00:00:00Z"),
            carried("pg-types-time ttz", "08:00:00.5Z", "00:00:00Z", "04:00:00Z", null),
            carried("pg-types-time span", "273906789000", "-1000000", "36817200000000", null),
            carried("pg-add-drop-column tier", null, null, null, "1"),
            carried("pg-rename-column name", "pen", null, "pad"),
            carried(
                    "pg-types-number n_free",
                    "1.1",
                    "123456789012345678901234567890.123456789012345678901",
                    "100",
                    null),
            carried("pg-types-other b1", "true", null, "true"),
            carried("pg-types-other b10", "0302", "", "0302"),
            carried("pg-types-other vb", "05", null, "05"),
            carried("pg-types-other p", POINT, null, POINT),
            carried("mysql-types b1", "true", "true", null),
            carried("mysql-types b12", "0308", "0308", null),
            carried("mysql-types d", "2026-01-02", "2026-01-02", null),
            carried("mysql-types dt0", "2026-01-02T03:04:05", "2026-01-02T03:04:05", null),
            carried("mysql-types j", "{\"a\": [null], \"b\": 1}", "{\"a\":[null],\"b\":1}", null),
            carried("mysql-types u8", "9223372036854775807", "9223372036854775807", "-1"));

    /** JsonConverter reads NaN and the infinities as zero. */
    private static final Set<String> ALTERED_BY_CONVERTER = Set.of("pg-special-values f4", "pg-special-values f8");

    @TestFactory
    Stream<DynamicTest> endOnTheRowsOfTheDatabase() {
        return Captures.names().stream()
                .flatMap(name -> Stream.of(
                        dynamicTest(name + " as bytes", () -> check(name, Wire::asBytes, Set.of())),
                        dynamicTest(
                                name + " through JsonConverter",
                                () -> check(name, Wire::throughJsonConverter, ALTERED_BY_CONVERTER))));
    }

    @Test
    void fullIdentityGivesPairsOfImages() {
        Mirror mirror = new Mirror(TableRules.DEFAULT.withRetractions(Retractions.IMAGES), Limits.DEFAULT, null);
        Captures.records("pg-identity-full")
                .values()
                .forEach(records -> records.forEach(wire -> mirror.put(wire.asBytes())));

        List<String> replayed = new ArrayList<>();
        for (String change : mirror.changes()) {
            if (change.startsWith("+")) {
                replayed.add(change.substring(2));
            } else {
                assertThat(replayed.remove(change.substring(2))).as(change).isTrue();
            }
        }
        assertThat(mirror.changes()).anyMatch(change -> change.startsWith("-U"));
        assertThat(replayed).containsExactlyInAnyOrderElementsOf(mirror.printedRows());
    }

    private static void check(String name, Function<Wire, SinkRecord> converter, Set<String> altered) {
        JsonNode expected = Captures.expected(name);
        Map<String, List<Wire>> topics = Captures.records(name);
        assertThat(topics.keySet()).containsAll(expected::fieldNames);
        topics.forEach((topic, records) -> {
            Mirror mirror = new Mirror();
            records.forEach(wire -> mirror.put(converter.apply(wire)));
            assertThat(mirror.notices()).isEmpty();
            if (expected.has(topic)) {
                compare(name, mirror, expected.get(topic), altered);
            } else {
                assertThat(mirror.schema()).as("the table of " + topic).isNull();
            }
        });
    }

    private static void compare(String name, Mirror mirror, JsonNode table, Set<String> altered) {
        assertThat(mirror.schema().primaryKey())
                .isEqualTo(table.get("primary_key")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList());
        List<String> columns = table.get("columns")
                .propertyStream()
                .map(Map.Entry::getKey)
                .filter(column -> !altered.contains(name + " " + column))
                .toList();
        assertThat(mirror.schema().names()).containsAll(columns);
        List<List<String>> want = new ArrayList<>();
        for (JsonNode row : table.get("rows")) {
            int position = want.size();
            want.add(columns.stream()
                    .map(column -> CARRIED.containsKey(name + " " + column)
                            ? CARRIED.get(name + " " + column).get(position)
                            : spell(
                                    row.get(column),
                                    mirror.schema().field(column).type()))
                    .toList());
        }
        assertThat(fold(mirror, columns)).containsExactlyInAnyOrderElementsOf(want);
    }

    /** The rows that are left once the log of a table without a key is replayed. */
    private static List<List<String>> fold(Mirror mirror, List<String> columns) {
        List<List<String>> rows = new ArrayList<>();
        for (Map<String, Object> row : mirror.rows()) {
            List<String> values =
                    columns.stream().map(column -> spell(row.get(column))).toList();
            if (row.getOrDefault("_op", "+I").toString().startsWith("+")) {
                rows.add(values);
            } else {
                assertThat(rows.remove(values)).isTrue();
            }
        }
        return rows;
    }

    private static String spell(JsonNode value, DataType type) {
        if (value.isNull()) {
            return null;
        }
        return switch (type.kind()) {
            case FLOAT -> Float.valueOf(value.asText()).toString();
            case DOUBLE -> Double.valueOf(value.asText()).toString();
            case ARRAY ->
                value.valueStream()
                        .map(element -> spell(element, type.fields().get(0).type()))
                        .toList()
                        .toString();
            default -> value.isContainerNode() ? value.toString() : value.asText();
        };
    }

    private static String spell(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(CapturesTest::spell).toList().toString();
        }
        if (value instanceof Map<?, ?> map) {
            return new ObjectMapper().valueToTree(map).toString();
        }
        if (value instanceof byte[] bytes) {
            return HexFormat.of().formatHex(bytes);
        }
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        if (value instanceof Instant instant) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC));
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value instanceof BigDecimal decimal ? decimal.toPlainString() : Objects.toString(value, null);
    }

    private static Map.Entry<String, List<String>> carried(String column, String... values) {
        return Map.entry(column, Arrays.asList(values));
    }
}
