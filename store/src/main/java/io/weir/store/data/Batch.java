package io.weir.store.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rows, held as columns, each row with its kind. Callers own batches and reuse them. One thread only.
 *
 * <p>To add rows, append to every column and then call {@link #endRow} or {@link #endRows}. To abandon a row half way,
 * call {@code truncate(size())}.
 */
public final class Batch {
    private final List<Field> fields;
    private final Column[] columns;
    private byte[] kinds = new byte[0];
    private int size;

    public Batch(List<Field> fields) {
        this.fields = List.copyOf(fields);
        this.columns = Column.of(fields);
    }

    public List<Field> fields() {
        return fields;
    }

    public int size() {
        return size;
    }

    public Column column(int index) {
        return columns[index];
    }

    /** This batch's columns, in a new array. */
    public Column[] columns() {
        return columns.clone();
    }

    public RowKind kind(int row) {
        return RowKind.ofCode(kinds[row]);
    }

    public void setKind(int row, RowKind kind) {
        kinds[Objects.checkIndex(row, size)] = kind.code();
    }

    public void endRow(RowKind kind) {
        if (size == kinds.length) {
            kinds = Arrays.copyOf(kinds, Column.grown(kinds.length, size + 1L));
        }
        kinds[size++] = kind.code();
    }

    public void endRows(int count, RowKind kind) {
        if (count > kinds.length - size) {
            kinds = Arrays.copyOf(kinds, Column.grown(kinds.length, (long) size + count));
        }
        Arrays.fill(kinds, size, size + count, kind.code());
        size += count;
    }

    /** Appends a row of Java objects, as {@link Column#appendObject} takes them, or throws and appends nothing. */
    public Batch add(RowKind kind, @Nullable Object... values) {
        if (values.length != columns.length) {
            throw new IllegalArgumentException("Expected %s values, not %s.".formatted(columns.length, values.length));
        }
        for (int i = 0; i < columns.length; i++) {
            try {
                columns[i].appendObject(values[i]);
            } catch (IllegalArgumentException e) {
                truncate(size);
                throw new IllegalArgumentException(
                        "Column %s: %s".formatted(fields.get(i).name(), e.getMessage()), e);
            }
        }
        endRow(kind);
        return this;
    }

    /** Appends rows {@code from} (included) to {@code to} (excluded) of a batch with the same column types. */
    public void appendRange(Batch source, int from, int to) {
        for (int i = 0; i < columns.length; i++) {
            columns[i].appendRange(source.columns[i], from, to);
        }
        int start = size;
        endRows(to - from, RowKind.INSERT);
        System.arraycopy(source.kinds, from, kinds, start, to - from);
    }

    /** A row as Java objects, as {@link Column#get} returns them. */
    public List<@Nullable Object> row(int row) {
        List<@Nullable Object> values = new ArrayList<>(columns.length);
        for (Column column : columns) {
            values.add(column.get(row));
        }
        return values;
    }

    /** Keeps the first {@code rows} rows. */
    public void truncate(int rows) {
        size = Math.min(size, rows);
        for (Column column : columns) {
            column.truncate(size);
        }
    }

    /** Empties the batch and keeps its arrays. */
    public void clear() {
        truncate(0);
    }

    /** The bytes that the rows take up. The arrays behind them may be up to twice as large. */
    public long usedBytes() {
        long bytes = size;
        for (Column column : columns) {
            bytes += column.usedBytes();
        }
        return bytes;
    }
}
