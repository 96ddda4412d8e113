package io.weir.store.internal.file.parquet;

import java.util.Arrays;

/** The encoding of levels and dictionary ids: runs of one value between bit-packed groups of eight. */
final class Rle {
    private static final int GROUP = 8;

    /** Shorter runs save little and slow the decoder down. */
    private static final int MIN_RUN = 32;

    private Rle() {}

    static void encode(int[] values, int count, int width, ByteSink out) {
        int written = 0;
        int at = 0;
        while (at + MIN_RUN <= count) {
            int end = values[at] == values[at + MIN_RUN - 1] ? endOfRun(values, at, count) : at;
            if (end - at >= MIN_RUN) {
                writeGroups(values, written, at, width, out);
                writeRun(values[at], end - at, width, out);
                written = end;
                at = end;
            } else {
                at += GROUP;
            }
        }
        writeGroups(values, written, count, width, out);
    }

    private static int endOfRun(int[] values, int start, int count) {
        int mismatch = Arrays.mismatch(values, start, count - 1, values, start + 1, count);
        return mismatch < 0 ? count : start + mismatch + 1;
    }

    static void writeRun(int value, int count, int width, ByteSink out) {
        out.writeVarLong((long) count << 1);
        out.writeLittleEndian(value, (width + 7) / 8);
    }

    private static void writeGroups(int[] values, int from, int to, int width, ByteSink out) {
        if (from < to) {
            int groups = (to - from + GROUP - 1) / GROUP;
            out.writeVarLong(((long) groups << 1) | 1);
            BitPacking.pack(values, from, to - from, groups * GROUP, width, out);
        }
    }

    /** Whether the next {@code count} values are one run of this value. Consumes nothing. */
    static boolean isRun(ByteSource in, int value, int count, int width) {
        int start = in.take(0);
        ByteSource ahead = new ByteSource(in.bytes(), start, start + in.remaining());
        return ahead.readVarLong() == (long) count << 1 && readValue(ahead, width) == value;
    }

    static void decode(ByteSource in, int width, int[] into, int count) {
        Malformed.unless(width <= Integer.SIZE, "a bit width is out of range");
        int done = 0;
        while (done < count) {
            long header = in.readVarLong();
            long length = Math.min(header >>> 1, Integer.MAX_VALUE);
            int taken;
            if ((header & 1) == 0) {
                taken = (int) Math.min(length, count - done);
                Arrays.fill(into, done, done + taken, readValue(in, width));
            } else {
                taken = (int) Math.min(length * GROUP, count - done);
                BitPacking.unpack(in.bytes(), in.take(BitPacking.byteLength(taken, width)), width, into, done, taken);
            }
            done += taken;
        }
    }

    private static int readValue(ByteSource in, int width) {
        int length = (width + 7) / 8;
        return (int) (Words.getLong(in.bytes(), in.take(length)) & ((1L << (8 * length)) - 1));
    }
}
