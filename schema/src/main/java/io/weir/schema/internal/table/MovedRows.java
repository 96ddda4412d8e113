package io.weir.schema.internal.table;

import io.weir.store.data.Batch;
import io.weir.store.data.Field;
import io.weir.store.data.LongColumn;
import io.weir.store.data.RowKind;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the stored rows whose keys are changing, from the delete of the old key until the create of the new one, which
 * may leave large values out. The two halves may be in different partitions, and come in either order.
 */
final class MovedRows {
    private static final int MAX_ROWS = 1024;
    private static final long MAX_BYTES = 1 << 20;

    /** Stands for a create that came before its delete. */
    private final Batch arrived = new Batch(List.of());

    private final Map<String, Batch> byMove = new LinkedHashMap<>();
    private long bytes;

    /** Identifies a key change. */
    static String move(Batch oldKey, Batch newKey) {
        return Stream.of(oldKey, newKey)
                .flatMap(key -> key.row(0).stream())
                .map(part -> part instanceof byte[] raw ? HexFormat.of().formatHex(raw) : String.valueOf(part))
                .map(part -> part.length() + ":" + part)
                .collect(Collectors.joining());
    }

    /** Notes the delete, with the row that it removes, if there is one. */
    @SuppressWarnings("ReferenceEquality") // The marker is known by its identity.
    void depart(String move, Batch stored) {
        if (remove(move) != arrived) {
            Batch row = new Batch(stored.fields());
            row.appendRange(stored, 0, stored.size());
            put(move, row);
        }
    }

    /** Notes the create. */
    void arrive(String move) {
        if (remove(move) == null) {
            put(move, arrived);
        }
    }

    /** The row that the delete removed, in the table's present fields; null if it is not known. */
    @Nullable
    Batch departed(String move, List<Field> fields) {
        Batch row = byMove.get(move);
        if (row == null || row.size() == 0) {
            return null;
        }
        return row.fields().equals(fields) ? row : widened(row, fields);
    }

    /** Columns are only ever added at the end. If one has another type now, the table is asked for the row instead. */
    private static @Nullable Batch widened(Batch row, List<Field> fields) {
        Batch wider = new Batch(fields);
        for (int i = 0; i < fields.size(); i++) {
            if (i >= row.fields().size() || row.column(i).isNull(0)) {
                wider.column(i).appendNull();
            } else if (row.fields().get(i).equals(fields.get(i))) {
                wider.column(i).appendRange(row.column(i), 0, 1);
            } else if (row.column(i) instanceof LongColumn) {
                // Such a value is never left out, so it is not needed.
                wider.column(i).appendNull();
            } else {
                return null;
            }
        }
        wider.endRow(RowKind.INSERT);
        return wider;
    }

    private void put(String move, Batch row) {
        while (!byMove.isEmpty() && (byMove.size() >= MAX_ROWS || bytes > MAX_BYTES)) {
            remove(byMove.keySet().iterator().next());
        }
        byMove.put(move, row);
        bytes += move.length() + row.usedBytes();
    }

    private @Nullable Batch remove(String move) {
        Batch row = byMove.remove(move);
        bytes -= row == null ? 0 : move.length() + row.usedBytes();
        return row;
    }
}
