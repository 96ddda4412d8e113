package io.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.Difference;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Compares rows that come from different readers. */
final class Values {
    private Values() {}

    /** The value in a form that {@code equals} compares: any integer as a Long, and bytes in hexadecimal. */
    static Object plain(Object value) {
        if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
            return ((Number) value).longValue();
        }
        if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        }
        return value instanceof List<?> list ? list.stream().map(Values::plain).toList() : value;
    }

    static List<Map<String, Object>> map(List<Map<String, Object>> rows, UnaryOperator<Object> change) {
        return rows.stream()
                .map(row -> {
                    Map<String, Object> changed = new LinkedHashMap<>(row);
                    changed.replaceAll((column, value) -> change.apply(value));
                    return changed;
                })
                .toList();
    }

    /** Like AssertJ's {@code containsExactlyInAnyOrder}, but quick and brief for large tables. */
    static <R> void assertSameRows(String what, List<R> expected, List<R> actual) {
        Difference<R> difference = Difference.of(expected, actual);
        assertThat(difference.isEmpty()).as(() -> what + ": " + difference).isTrue();
    }

    /** Replays a table's changelog, which must retract only the very rows that it added, and end on the table. */
    static void assertChangelogRebuilds(PaimonTable table) {
        assertChangelogRebuilds(table, table.changelog());
    }

    static void assertChangelogRebuilds(PaimonTable table, List<Change> changelog) {
        Map<List<Object>, Map<String, Object>> replayed = new HashMap<>();
        for (Change change : changelog) {
            List<Object> key =
                    table.primaryKey().stream().map(change.row()::get).toList();
            if (change.retracts()) {
                assertThat(change.row()).as("%s of %s", change.kind(), key).isEqualTo(replayed.remove(key));
            } else {
                assertThat(replayed.put(key, change.row()))
                        .as("the row that %s of %s replaces without retracting it", change.kind(), key)
                        .isNull();
            }
        }
        assertSameRows("the replayed changelog", table.rows(), List.copyOf(replayed.values()));
    }
}
