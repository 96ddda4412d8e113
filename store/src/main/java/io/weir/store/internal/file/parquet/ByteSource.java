package io.weir.store.internal.file.parquet;

/** A position in part of an array that has {@link Words#SLACK}. Reading past the part is {@link Malformed}. */
final class ByteSource {
    private final byte[] bytes;
    private final int end;
    private int position;

    ByteSource(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.position = start;
        this.end = end;
    }

    byte[] bytes() {
        return bytes;
    }

    int remaining() {
        return end - position;
    }

    /** Steps over {@code length} bytes and returns where they start. */
    int take(long length) {
        Malformed.unless(length >= 0 && length <= remaining(), "a page ends early");
        int start = position;
        position += (int) length;
        return start;
    }

    ByteSource slice(int length) {
        int start = take(length);
        return new ByteSource(bytes, start, start + length);
    }

    int readByte() {
        return bytes[take(1)] & 0xFF;
    }

    int readInt() {
        return Words.getInt(bytes, take(Integer.BYTES));
    }

    long readVarLong() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = readByte();
            value |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new Malformed("a number is too long");
    }

    long readZigZag() {
        long value = readVarLong();
        return (value >>> 1) ^ -(value & 1);
    }
}
