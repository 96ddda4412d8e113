package io.weir.store.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.weir.store.api.At;
import io.weir.store.api.ChangeStream;
import io.weir.store.api.Table;
import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Moves {@link Row}s into and out of the store's batches. */
public final class Rows {
    private static final int SHOWN = 3;

    private Rows() {}

    /** What {@code Lookup} and {@code TableWriter} have in common. */
    @FunctionalInterface
    public interface Finder {
        void find(Batch keys, Batch into, BitSet found);
    }

    public static Batch batch(List<Field> fields, List<Row> rows) {
        Batch batch = new Batch(fields);
        for (Row row : rows) {
            List<?> values = (List<?>) mapLeaves(row.values(), leaf -> leaf instanceof Binary b ? b.bytes() : leaf);
            batch.add(row.kind(), values.toArray());
        }
        return batch;
    }

    public static Batch batch(Table table, List<Row> rows) {
        return batch(table.schema().fields(), rows);
    }

    public static List<Row> of(Batch batch) {
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            List<?> values = (List<?>) mapLeaves(batch.row(i), leaf -> leaf instanceof byte[] b ? Binary.of(b) : leaf);
            rows.add(new Row(batch.kind(i), new ArrayList<>(values)));
        }
        return rows;
    }

    public static List<Row> scan(Table table) {
        return drain(table.scan(At.LATEST, table.schema().names()));
    }

    /** Reads a cursor to its end and closes it. */
    public static List<Row> drain(Cursor opened) {
        List<Row> rows = new ArrayList<>();
        try (Cursor cursor = opened) {
            Batch batch = new Batch(cursor.fields());
            while (cursor.next(batch)) {
                assertThat(batch.size()).as("rows in a batch").isPositive();
                rows.addAll(of(batch));
            }
        }
        return rows;
    }

    public static List<Row> changes(Table table, long from, long to) {
        List<Row> rows = new ArrayList<>();
        try (ChangeStream stream = table.changes(from, to)) {
            Batch batch = new Batch(table.schema().fields());
            while (stream.poll(batch)) {
                assertThat(stream.snapshotId()).isBetween(from, to);
                rows.addAll(of(batch));
            }
        }
        return rows;
    }

    /** One answer for each key, in the keys' order. */
    public static List<Optional<Row>> find(Finder finder, Schema schema, List<Row> keys) {
        Batch into = new Batch(schema.fields());
        BitSet found = new BitSet();
        // What an earlier call left behind must not show through.
        found.set(0, keys.size() + 1);
        finder.find(batch(schema.select(schema.primaryKey()), keys), into, found);
        assertThat(into.size()).as("rows found").isEqualTo(found.cardinality());
        Iterator<Row> rows = of(into).iterator();
        List<Optional<Row>> answers = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            answers.add(found.get(i) ? Optional.of(rows.next().as(RowKind.INSERT)) : Optional.empty());
        }
        return answers;
    }

    /** Compares as multisets, in linear time, and shows only the first few differences. */
    public static void assertSame(String what, Collection<Row> actual, Collection<Row> expected) {
        Map<Row, Integer> surplus = new HashMap<>();
        actual.forEach(row -> surplus.merge(row, 1, Integer::sum));
        expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
        List<Row> extra =
                surplus.keySet().stream().filter(row -> surplus.get(row) > 0).toList();
        List<Row> missing =
                surplus.keySet().stream().filter(row -> surplus.get(row) < 0).toList();
        if (!extra.isEmpty() || !missing.isEmpty()) {
            fail(
                    "%s: %s rows, expected %s.%n%s extra, such as %s%n%s missing, such as %s",
                    what, actual.size(), expected.size(), extra.size(), first(extra), missing.size(), first(missing));
        }
    }

    private static List<String> first(List<Row> rows) {
        return rows.stream().map(Row::toString).sorted().limit(SHOWN).toList();
    }

    private static Object mapLeaves(Object value, UnaryOperator<Object> leaf) {
        if (value instanceof List<?> list) {
            return list.stream().map(element -> mapLeaves(element, leaf)).toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> mapped = new LinkedHashMap<>();
            map.forEach((key, entry) -> mapped.put(mapLeaves(key, leaf), mapLeaves(entry, leaf)));
            return mapped;
        }
        return leaf.apply(value);
    }
}
