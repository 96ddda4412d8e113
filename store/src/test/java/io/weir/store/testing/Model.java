package io.weir.store.testing;

import static io.weir.store.data.RowKind.DELETE;
import static io.weir.store.data.RowKind.INSERT;
import static io.weir.store.data.RowKind.UPDATE_AFTER;
import static io.weir.store.data.RowKind.UPDATE_BEFORE;

import io.weir.store.data.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a table means, as a map from key to row. Immutable, and shares no code with the engine. */
public final class Model {
    private final Design design;
    /** An append table's rows have their position for a key. */
    private final Map<Row, Row> rows;

    public Model(Design design) {
        this(design, Map.of());
    }

    private Model(Design design, Map<Row, Row> rows) {
        this.design = design;
        this.rows = rows;
    }

    public Design design() {
        return design;
    }

    public List<Row> rows() {
        return List.copyOf(rows.values());
    }

    public Optional<Row> get(Row key) {
        return Optional.ofNullable(rows.get(key));
    }

    public Row key(Row row) {
        return row.project(design.positions(design.schema().primaryKey())).as(INSERT);
    }

    public Model apply(List<Row> input) {
        Map<Row, Row> next = new LinkedHashMap<>(rows);
        for (Row row : accepted(input)) {
            if (!design.isKeyed()) {
                next.put(Row.insert(next.size()), row.as(INSERT));
            } else if (row.kind().retracts()) {
                next.remove(key(row));
            } else if (design.isFirstRow()) {
                next.putIfAbsent(key(row), row.as(INSERT));
            } else {
                next.put(key(row), row.as(INSERT));
            }
        }
        return new Model(design, next);
    }

    public Model widen(Schema wider) {
        Map<Row, Row> next = new LinkedHashMap<>();
        rows.forEach((key, row) -> next.put(key, new Row(INSERT, Values.widen(row.values(), wider.fields()))));
        return new Model(design.withSchema(wider), next);
    }

    /** The changelog of one commit of {@code input}. Only the order within a key is defined. */
    public List<Row> changes(List<Row> input) {
        if (!design.isKeyed()) {
            return input.stream().map(row -> row.as(INSERT)).toList();
        }
        List<Row> changes = new ArrayList<>();
        byKey(accepted(input)).forEach((key, records) -> changes.addAll(changes(rows.get(key), records)));
        return changes;
    }

    private List<Row> changes(Row before, List<Row> records) {
        if (design.isFirstRow()) {
            return before == null ? records.subList(0, 1) : List.of();
        }
        Row last = records.get(records.size() - 1);
        return switch (design.producer()) {
            case "input" -> records;
            case "lookup" -> difference(before, last.kind().retracts() ? null : last);
            default -> List.of(last);
        };
    }

    private static List<Row> difference(Row before, Row after) {
        if (before == null) {
            return after == null ? List.of() : List.of(after.as(INSERT));
        }
        return after == null ? List.of(before.as(DELETE)) : List.of(before.as(UPDATE_BEFORE), after.as(UPDATE_AFTER));
    }

    public Map<Row, List<Row>> byKey(List<Row> records) {
        Map<Row, List<Row>> groups = new LinkedHashMap<>();
        records.forEach(row ->
                groups.computeIfAbsent(key(row), unused -> new ArrayList<>()).add(row));
        return groups;
    }

    private List<Row> accepted(List<Row> input) {
        return input.stream()
                .filter(row -> !(design.ignoresDeletes() && row.kind().retracts()))
                .toList();
    }
}
