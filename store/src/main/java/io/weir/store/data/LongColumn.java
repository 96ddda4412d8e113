package io.weir.store.data;

import java.util.Arrays;

/**
 * Values that fit 64 bits.
 *
 * <table>
 * <caption>What a long means</caption>
 * <tr><td>BOOLEAN<td>0 or 1
 * <tr><td>Integers<td>the value, within its type's range
 * <tr><td>FLOAT; DOUBLE<td>{@link Float#floatToIntBits}, sign-extended; {@link Double#doubleToLongBits}
 * <tr><td>DECIMAL up to 18 digits<td>the unscaled value
 * <tr><td>DATE; TIME<td>days since 1970; milliseconds of the day
 * <tr><td>Timestamps<td>epoch milliseconds up to precision 3, epoch microseconds up to precision 6
 * </table>
 */
public final class LongColumn extends Column {
    private long[] values = new long[0];

    LongColumn(DataType type) {
        super(type);
    }

    public long[] values() {
        return values;
    }

    public long getLong(int row) {
        return values[row];
    }

    public void append(long value) {
        if (size == values.length) {
            reserve(1);
        }
        values[size++] = value;
    }

    /** Appends {@code count} rows of undefined content, and returns the array in which to fill them. */
    public long[] extend(int count) {
        reserve(count);
        size += count;
        return values;
    }

    @Override
    public long usedBytes() {
        return 8L * size;
    }

    private void reserve(int count) {
        if (count > values.length - size) {
            values = Arrays.copyOf(values, grown(values.length, (long) size + count));
        }
    }

    @Override
    void appendEmpty() {
        append(0);
    }

    @Override
    Object box(int row) {
        return Scalars.fromLong(type(), values[row]);
    }

    @Override
    void unbox(Object value) {
        append(Scalars.toLong(type(), value));
    }

    @Override
    void copyRange(Column source, int from, int to) {
        int start = size;
        System.arraycopy(((LongColumn) source).values, from, extend(to - from), start, to - from);
    }

    @Override
    void copyRows(Column[] sources, int[] which, int[] rows, int count) {
        int start = size;
        long[] into = extend(count);
        for (int i = 0; i < count; i++) {
            into[start + i] = ((LongColumn) sources[which[i]]).values[rows[i]];
        }
    }
}
