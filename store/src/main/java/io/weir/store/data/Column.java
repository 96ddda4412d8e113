package io.weir.store.data;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A growable sequence of values of one type, in primitive arrays. One thread only.
 *
 * <p>There are four layouts, so that code which moves data needs few loops. A null row holds zero, no bytes, no
 * elements, or null members. Arrays returned by a column are its own, may be longer than its content, and are valid
 * until it next grows.
 */
public abstract sealed class Column permits LongColumn, BytesColumn, ListColumn, RowColumn {
    static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 16;

    private final DataType type;
    private final BitSet nulls = new BitSet();
    int size;

    Column(DataType type) {
        this.type = type;
    }

    /** An empty column in the layout of {@code type}. */
    public static Column of(DataType type) {
        return switch (type.kind()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> new BytesColumn(type);
            case DECIMAL -> type.precision() > 18 ? new BytesColumn(type) : new LongColumn(type);
            case TIMESTAMP, TIMESTAMP_LTZ -> type.precision() > 6 ? new BytesColumn(type) : new LongColumn(type);
            case ARRAY, MAP -> new ListColumn(type);
            case ROW -> new RowColumn(type);
            default -> new LongColumn(type);
        };
    }

    /** An empty column for each field. */
    public static Column[] of(List<Field> fields) {
        return fields.stream().map(field -> of(field.type())).toArray(Column[]::new);
    }

    public final DataType type() {
        return type;
    }

    public final int size() {
        return size;
    }

    public final boolean hasNulls() {
        return !nulls.isEmpty();
    }

    public final boolean isNull(int row) {
        return nulls.get(row);
    }

    /** The first null row at or after {@code row}, or -1. */
    public final int nextNull(int row) {
        return nulls.nextSetBit(row);
    }

    /** Declares a row null after a bulk append. The row must hold what a null row holds. */
    public final void markNull(int row) {
        nulls.set(row);
    }

    public final void appendNull() {
        appendEmpty();
        nulls.set(size - 1);
    }

    /**
     * The value as a Java object: Boolean, Byte, Short, Integer, Long, Float, Double, BigDecimal, String, byte[],
     * LocalDate, LocalTime, LocalDateTime, Instant, a Map, or a List of elements or members. Not for hot paths.
     */
    public final @Nullable Object get(int row) {
        return isNull(Objects.checkIndex(row, size)) ? null : box(row);
    }

    /**
     * Appends a value in the form that {@link #get} returns; any integer class will do for an integer type. Not for
     * hot paths.
     *
     * @throws IllegalArgumentException if the type cannot hold the value exactly; the column is then unchanged
     */
    public final void appendObject(@Nullable Object value) {
        if (value == null) {
            appendNull();
            return;
        }
        int before = size;
        try {
            unbox(value);
        } catch (ArithmeticException | ClassCastException | IllegalArgumentException e) {
            truncate(before);
            throw new IllegalArgumentException(
                    "%s cannot hold this %s exactly."
                            .formatted(type, value.getClass().getSimpleName()),
                    e);
        }
    }

    /** Appends rows {@code from} (included) to {@code to} (excluded) of a column of the same type. */
    public final void appendRange(Column source, int from, int to) {
        int shift = size - from;
        copyRange(source, from, to);
        if (to - from == 1) {
            nulls.set(from + shift, source.isNull(from));
            return;
        }
        for (int row = source.nextNull(from); row >= 0 && row < to; row = source.nextNull(row + 1)) {
            nulls.set(row + shift);
        }
    }

    /** For each i below {@code count}, appends row {@code rows[i]} of {@code sources[which[i]]}, all of this type. */
    public final void gather(Column[] sources, int[] which, int[] rows, int count) {
        int start = size;
        copyRows(sources, which, rows, count);
        if (anyNulls(sources)) {
            for (int i = 0; i < count; i++) {
                if (sources[which[i]].isNull(rows[i])) {
                    nulls.set(start + i);
                }
            }
        }
    }

    /** Keeps the first {@code rows} rows, and drops any nested value that was begun and not ended. */
    public final void truncate(int rows) {
        if (rows <= size) {
            // A bulk append that failed may have marked rows beyond the size.
            nulls.clear(rows, Math.max(size, nulls.length()));
            size = rows;
            truncateChildren();
        }
    }

    /** Empties the column and keeps its arrays. */
    public final void clear() {
        truncate(0);
    }

    /** The bytes that the rows take up. The arrays behind them may be up to twice as large. */
    public abstract long usedBytes();

    abstract void appendEmpty();

    abstract Object box(int row);

    abstract void unbox(Object value);

    abstract void copyRange(Column source, int from, int to);

    void copyRows(Column[] sources, int[] which, int[] rows, int count) {
        for (int i = 0; i < count; i++) {
            copyRange(sources[which[i]], rows[i], rows[i] + 1);
        }
    }

    void truncateChildren() {}

    static int grown(int length, long needed) {
        if (needed > MAX_ARRAY_LENGTH) {
            throw new IllegalStateException("A column holds at most 2 GiB. Use smaller batches.");
        }
        return (int) Math.min(MAX_ARRAY_LENGTH, Math.max(needed, Math.max(8, 2L * length)));
    }

    private static boolean anyNulls(Column[] columns) {
        for (Column column : columns) {
            if (column.hasNulls()) {
                return true;
            }
        }
        return false;
    }
}
