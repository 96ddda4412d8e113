package io.weir.demo;

import io.weir.store.api.At;
import io.weir.store.api.ChangeStream;
import io.weir.store.api.Table;
import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that were read from a small table through the store's API. */
record Rows(List<Field> fields, List<List<@Nullable Object>> values) {
    static Rows scan(Table table) {
        List<List<@Nullable Object>> values = new ArrayList<>();
        Batch batch = new Batch(table.schema().fields());
        try (Cursor cursor = table.scan(At.LATEST, table.schema().names())) {
            while (cursor.next(batch)) {
                for (int i = 0; i < batch.size(); i++) {
                    values.add(batch.row(i));
                }
            }
        }
        return new Rows(table.schema().fields(), values);
    }

    /** Every change so far to the row whose {@code column} holds {@code key}, each led by its kind. */
    static Rows changes(Table table, String column, Object key) {
        List<List<@Nullable Object>> values = new ArrayList<>();
        Batch batch = new Batch(table.schema().fields());
        int keyIndex = table.schema().indexOf(column);
        try (ChangeStream changes = table.changes(1, Long.MAX_VALUE)) {
            while (changes.poll(batch)) {
                for (int i = 0; i < batch.size(); i++) {
                    if (key.equals(batch.column(keyIndex).get(i))) {
                        values.add(prepend(batch.kind(i).symbol(), batch.row(i)));
                    }
                }
            }
        }
        return new Rows(prepend(Field.of("_kind", DataType.STRING), batch.fields()), values);
    }

    Rows first(int count) {
        return new Rows(fields, values.subList(0, Math.min(count, values.size())));
    }

    List<Map<String, @Nullable Object>> byName() {
        return values.stream().map(this::byName).toList();
    }

    private Map<String, @Nullable Object> byName(List<@Nullable Object> row) {
        Map<String, @Nullable Object> named = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            named.put(fields.get(i).name(), row.get(i));
        }
        return named;
    }

    private static <T extends @Nullable Object> List<T> prepend(T first, List<T> rest) {
        List<T> all = new ArrayList<>(rest);
        all.add(0, first);
        return all;
    }
}
