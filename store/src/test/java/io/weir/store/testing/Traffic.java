package io.weir.store.testing;

import static io.weir.store.testing.Values.oneOf;

import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Random input for a table, over a set of keys that is small enough for them to meet again. */
public final class Traffic {
    private static final List<String> PARTITION_TEXTS = List.of("a", "", " ", "x=1", "50%", "a b:c", "..", "#?");

    private final Random random;
    /** The values of the key and partition columns, by name. */
    private final List<Map<String, Object>> identities = new ArrayList<>();

    public Traffic(Design design, int keys, Random random) {
        this.random = random;
        Schema schema = design.schema();
        List<Map<String, Object>> partitions =
                Stream.generate(() -> partition(schema)).limit(3).toList();
        for (int i = 0; i < keys; i++) {
            Map<String, Object> identity = new HashMap<>(oneOf(random, partitions));
            for (Field field : schema.select(schema.primaryKey())) {
                identity.putIfAbsent(field.name(), Values.random(field.type().notNull(), random));
            }
            identities.add(identity);
        }
        for (String column : schema.primaryKey().stream().limit(1).toList()) {
            identities.sort(Comparator.comparing(identity -> identity.get(column), Values::compare));
        }
    }

    private Map<String, Object> partition(Schema schema) {
        Map<String, Object> values = new HashMap<>();
        for (Field field : schema.select(schema.partitionKeys())) {
            Object value = Values.random(field.type(), random);
            values.put(field.name(), value instanceof String ? oneOf(random, PARTITION_TEXTS) : value);
        }
        return values;
    }

    /** Rows over all keys, or over a narrow range of them, so that files sometimes do not overlap. */
    public List<Row> rows(Design design, int count) {
        int width = random.nextBoolean() ? identities.size() : Math.max(1, identities.size() / 8);
        int start = random.nextInt(identities.size() - width + 1);
        return rows(design, count, identities.subList(start, start + width), oneOf(random, 0, 25, 25, 90));
    }

    /** Rows over all keys, a fifth of them retractions if the table takes any. */
    public List<Row> mixedRows(Design design, int count) {
        return rows(design, count, identities, 20);
    }

    private List<Row> rows(Design design, int count, List<Map<String, Object>> among, int retractionPercent) {
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            RowKind kind = takesRetractions(design) && random.nextInt(100) < retractionPercent
                    ? oneOf(random, RowKind.DELETE, RowKind.DELETE, RowKind.UPDATE_BEFORE)
                    : oneOf(random, RowKind.INSERT, design.isKeyed() ? RowKind.UPDATE_AFTER : RowKind.INSERT);
            rows.add(row(design.schema(), kind, oneOf(random, among)));
        }
        return rows;
    }

    /** Primary keys in no order and with repeats, whether or not they have been written. */
    public List<Row> keys(Design design, int count) {
        List<String> primaryKey = design.schema().primaryKey();
        return Stream.generate(() -> oneOf(random, identities))
                .limit(count)
                .map(identity -> new Row(
                        RowKind.INSERT, primaryKey.stream().map(identity::get).toList()))
                .toList();
    }

    private static boolean takesRetractions(Design design) {
        return design.isKeyed() && (!design.isFirstRow() || design.ignoresDeletes());
    }

    private Row row(Schema schema, RowKind kind, Map<String, Object> identity) {
        boolean bare = kind.retracts() && random.nextBoolean();
        List<Object> values = new ArrayList<>();
        for (Field field : schema.fields()) {
            DataType type = field.type();
            if (identity.containsKey(field.name())) {
                values.add(identity.get(field.name()));
            } else {
                values.add(bare && type.nullable() ? null : Values.random(type, random));
            }
        }
        return new Row(kind, values);
    }
}
