package io.weir.store.internal.merge;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.LongColumn;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.memory.Footprint;
import io.weir.store.internal.memory.Spares;
import java.util.Arrays;
import java.util.List;

/** Rows of a keyed table, each with its sort key and sequence number. One thread only. */
public final class Records {
    /** The rows that stages hand on at a time: enough to amortise a call, few enough to stay in cache. */
    public static final int STEP_ROWS = 4096;

    /** A step ends early at about this size, so that large rows need little memory. */
    public static final int STEP_BYTES = 1 << 20;

    /** Even empty columns are objects, and must count against the limit of the spares. */
    private static final int LEAST_BYTES = 16 << 10;

    private final Batch rows;
    private final BytesColumn keys = SortKeys.newColumn();
    private final LongColumn sequences = (LongColumn) Column.of(DataType.BIGINT);

    private record Kind(List<Field> fields) {}

    public Records(List<Field> fields) {
        rows = new Batch(fields);
    }

    /** Empty records, perhaps with the arrays of some that were given back. */
    public static Records borrow(List<Field> fields) {
        return Spares.SHARED.take(new Kind(fields), Records.class).orElseGet(() -> new Records(fields));
    }

    /** Nothing may touch them afterwards. */
    public void giveBack() {
        clear();
        long bytes = Footprint.of(keys) + Footprint.of(sequences);
        for (Column column : rows.columns()) {
            bytes += Footprint.of(column);
        }
        Spares.SHARED.give(new Kind(rows.fields()), this, Math.max(LEAST_BYTES, bytes));
    }

    public Batch rows() {
        return rows;
    }

    public BytesColumn keys() {
        return keys;
    }

    public LongColumn sequences() {
        return sequences;
    }

    public int size() {
        return rows.size();
    }

    /** Gives every row the same sequence number. */
    public void number(long sequence) {
        sequences.clear();
        Arrays.fill(sequences.extend(size()), 0, size(), sequence);
    }

    /** Appends records {@code from} (included) to {@code to} (excluded). */
    public void appendRange(Records source, int from, int to) {
        rows.appendRange(source.rows, from, to);
        keys.appendRange(source.keys, from, to);
        sequences.appendRange(source.sequences, from, to);
    }

    public void truncate(int size) {
        rows.truncate(size);
        keys.truncate(size);
        sequences.truncate(size);
    }

    public void clear() {
        rows.clear();
        keys.clear();
        sequences.clear();
    }
}
