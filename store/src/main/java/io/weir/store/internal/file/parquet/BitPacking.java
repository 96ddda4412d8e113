package io.weir.store.internal.file.parquet;

import java.util.Arrays;

/** Stores numbers in a fixed number of bits each, lowest bit first. */
final class BitPacking {
    /** The widest value that one unaligned 8-byte read always covers. */
    private static final int ONE_READ_BITS = 57;

    private BitPacking() {}

    static int width(long max) {
        return Long.SIZE - Long.numberOfLeadingZeros(max);
    }

    static long byteLength(long count, int width) {
        return (count * width + 7) / 8;
    }

    /** Appends {@code count} values and zeros up to {@code padded} values. */
    static void pack(int[] values, int from, int count, int padded, int width, ByteSink out) {
        int at = out.extend(byteLength(padded, width));
        byte[] bytes = out.bytes();
        long word = 0;
        int used = 0;
        for (int i = from; i < from + count; i++) {
            word |= (long) values[i] << used;
            used += width;
            if (used >= Integer.SIZE) {
                Words.putInt(bytes, at, (int) word);
                at += Integer.BYTES;
                word >>>= Integer.SIZE;
                used -= Integer.SIZE;
            }
        }
        Arrays.fill(bytes, at, out.size(), (byte) 0);
        Words.putLong(bytes, at, word);
    }

    /** Appends values that fill a whole number of 64-bit words. */
    static void pack(long[] values, int from, int count, int width, ByteSink out) {
        int at = out.extend(byteLength(count, width));
        byte[] bytes = out.bytes();
        long word = 0;
        int used = 0;
        for (int i = from; i < from + count; i++) {
            long value = values[i];
            word |= value << used;
            used += width;
            if (used >= Long.SIZE) {
                Words.putLong(bytes, at, word);
                at += Long.BYTES;
                used -= Long.SIZE;
                word = (value >>> 1) >>> (width - used - 1);
            }
        }
    }

    static void unpack(byte[] bytes, int start, int width, int[] into, int from, int count) {
        long mask = (1L << width) - 1;
        long bit = 8L * start;
        for (int i = from; i < from + count; i++, bit += width) {
            into[i] = (int) ((Words.getLong(bytes, (int) (bit >>> 3)) >>> (bit & 7)) & mask);
        }
    }

    static void unpack(byte[] bytes, int start, int width, long[] into, int from, int count) {
        if (width > ONE_READ_BITS) {
            unpackWide(bytes, start, width, into, from, count);
            return;
        }
        long mask = (1L << width) - 1;
        long bit = 8L * start;
        for (int i = from; i < from + count; i++, bit += width) {
            into[i] = (Words.getLong(bytes, (int) (bit >>> 3)) >>> (bit & 7)) & mask;
        }
    }

    private static void unpackWide(byte[] bytes, int start, int width, long[] into, int from, int count) {
        long mask = -1L >>> (Long.SIZE - width);
        long bit = 8L * start;
        for (int i = from; i < from + count; i++, bit += width) {
            int at = (int) (bit >>> 3);
            int shift = (int) (bit & 7);
            long high = (Words.getLong(bytes, at + Long.BYTES) << 1) << (Long.SIZE - 1 - shift);
            into[i] = ((Words.getLong(bytes, at) >>> shift) | high) & mask;
        }
    }
}
