package io.weir.store.internal.file.parquet;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.LongColumn;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Encodes values that are not null, without a dictionary. */
final class ValueEncoder {
    /** For fewer values, the padding of a delta block outweighs what it saves. */
    private static final int MIN_DELTA_VALUES = 32;

    private ValueEncoder() {}

    /** Appends the values in the encoding that suits their type, and returns which that is. */
    static Encoding encode(Leaf leaf, Column values, int from, int to, ByteSink out, Scratch scratch) {
        Type type = leaf.storedType();
        if (to - from >= MIN_DELTA_VALUES && (type == Type.INT32 || type == Type.INT64)) {
            scratch.delta.encode(((LongColumn) values).values(), from, to, Byte.SIZE * leaf.storedLength(), out);
            return Encoding.DELTA_BINARY_PACKED;
        }
        // Inside a list or a map, Paimon 2.1 fails on this encoding once a batch spans two pages.
        if (to - from >= MIN_DELTA_VALUES
                && type == Type.BYTE_ARRAY
                && leaf.path().size() == 1) {
            writeLengthsThenBytes((BytesColumn) values, from, to, out, scratch);
            return Encoding.DELTA_BYTE_ARRAY;
        }
        writePlain(leaf, values, from, to, out);
        return Encoding.PLAIN;
    }

    /**
     * With no shared prefixes this is a column's own layout, so the bytes move in one copy. DELTA_LENGTH_BYTE_ARRAY
     * says the same more briefly, but Paimon 1.3 silently reads it wrong.
     */
    private static void writeLengthsThenBytes(BytesColumn values, int from, int to, ByteSink out, Scratch scratch) {
        long[] lengths = scratch.longs(to - from);
        int[] offsets = values.offsets();
        for (int row = from; row < to; row++) {
            lengths[row - from] = (long) offsets[row + 1] - offsets[row];
        }
        Delta.encodeZeros(to - from, out);
        scratch.delta.encode(lengths, 0, to - from, Integer.SIZE, out);
        out.write(values.bytes(), offsets[from], offsets[to] - offsets[from]);
    }

    static void writePlain(Leaf leaf, Column values, int from, int to, ByteSink out) {
        switch (leaf.storedType()) {
            case BOOLEAN -> writeBooleans((LongColumn) values, from, to, out);
            case INT32, INT64, FLOAT, DOUBLE -> writeNumbers((LongColumn) values, from, to, leaf.storedLength(), out);
            case BYTE_ARRAY -> writeByteArrays((BytesColumn) values, from, to, out);
            case FIXED_LEN_BYTE_ARRAY -> writeDecimals((BytesColumn) values, from, to, leaf.storedLength(), out);
            case INT96 -> writeTimestamps((BytesColumn) values, from, to, out);
        }
    }

    private static void writeBooleans(LongColumn values, int from, int to, ByteSink out) {
        for (int start = from; start < to; start += Byte.SIZE) {
            long bits = 0;
            for (int row = start; row < Math.min(to, start + Byte.SIZE); row++) {
                bits |= (values.getLong(row) & 1) << (row - start);
            }
            out.write((int) bits);
        }
    }

    private static void writeNumbers(LongColumn values, int from, int to, int length, ByteSink out) {
        int at = out.extend((long) length * (to - from));
        byte[] bytes = out.bytes();
        for (int row = from; row < to; row++, at += length) {
            Words.putLong(bytes, at, values.getLong(row));
        }
    }

    private static void writeByteArrays(BytesColumn values, int from, int to, ByteSink out) {
        for (int row = from; row < to; row++) {
            out.writeLittleEndian(values.length(row), Integer.BYTES);
            out.write(values.bytes(), values.start(row), values.length(row));
        }
    }

    private static void writeDecimals(BytesColumn values, int from, int to, int length, ByteSink out) {
        for (int row = from; row < to; row++) {
            out.write(values.bytes(), values.start(row + 1) - length, length);
        }
    }

    private static void writeTimestamps(BytesColumn values, int from, int to, ByteSink out) {
        for (int row = from; row < to; row++) {
            Wide.writeInt96(values.bytes(), values.start(row), out);
        }
    }
}
