package io.weir.store.internal.file.parquet;

import java.util.Arrays;

/** DELTA_BINARY_PACKED: blocks of differences, less their minimum, bit-packed in miniblocks. */
final class Delta {
    private static final int MINIBLOCKS = 4;
    private static final int MINIBLOCK = 64;
    private static final int BLOCK = MINIBLOCKS * MINIBLOCK;

    private final long[] block = new long[BLOCK];

    /** Appends at least one value. Differences wrap around at {@code bits}, which is 32 or 64. */
    void encode(long[] values, int from, int to, int bits, ByteSink out) {
        writeHeader(to - from, values[from], out);
        for (int at = from + 1; at < to; at += BLOCK) {
            int count = Math.min(BLOCK, to - at);
            writeBlock(count, differences(values, at, count, Long.SIZE - bits), out);
        }
    }

    static void encodeZeros(int count, ByteSink out) {
        writeHeader(count, 0, out);
        for (int at = 1; at < count; at += BLOCK) {
            out.writeZigZag(0);
            out.writeLittleEndian(0, MINIBLOCKS);
        }
    }

    private static void writeHeader(int count, long first, ByteSink out) {
        out.writeVarLong(BLOCK);
        out.writeVarLong(MINIBLOCKS);
        out.writeVarLong(count);
        out.writeZigZag(first);
    }

    /** Fills the block and returns its minimum. */
    private long differences(long[] values, int from, int count, int unusedBits) {
        long min = Long.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            long difference = ((values[from + i] - values[from + i - 1]) << unusedBits) >> unusedBits;
            block[i] = difference;
            min = Math.min(min, difference);
        }
        return min;
    }

    private void writeBlock(int count, long min, ByteSink out) {
        Arrays.fill(block, count, BLOCK, min);
        out.writeZigZag(min);
        int widths = out.extend(MINIBLOCKS);
        for (int i = 0; i < MINIBLOCKS; i++) {
            int width = subtract(min, i * MINIBLOCK);
            out.bytes()[widths + i] = (byte) width;
            if (width > 0) {
                BitPacking.pack(block, i * MINIBLOCK, MINIBLOCK, width, out);
            }
        }
    }

    /** Subtracts from one miniblock and returns the bits that its values then need. */
    private int subtract(long min, int from) {
        long all = 0;
        for (int i = from; i < from + MINIBLOCK; i++) {
            block[i] -= min;
            all |= block[i];
        }
        return BitPacking.width(all);
    }

    /** Decodes exactly {@code count} values. Of 32-bit values, only the low halves are right. */
    static void decode(ByteSource in, long[] into, int count) {
        long blockSize = in.readVarLong();
        long miniblocks = in.readVarLong();
        Malformed.unless(
                miniblocks > 0 && blockSize >= miniblocks && blockSize <= Integer.MAX_VALUE,
                "a delta header is out of range");
        Malformed.unless(in.readVarLong() == count, "a page has the wrong number of values");
        int miniblockSize = (int) (blockSize / miniblocks);
        into[0] = in.readZigZag();
        int done = 1;
        while (done < count) {
            long min = in.readZigZag();
            int widths = in.take(miniblocks);
            for (int i = 0; i < miniblocks && done < count; i++) {
                int taken = Math.min(miniblockSize, count - done);
                int width = in.bytes()[widths + i] & 0xFF;
                Malformed.unless(width <= Long.SIZE, "a bit width is out of range");
                int start = in.take(BitPacking.byteLength(miniblockSize, width));
                if (width == 0) {
                    Arrays.fill(into, done, done + taken, 0);
                } else {
                    BitPacking.unpack(in.bytes(), start, width, into, done, taken);
                }
                accumulate(into, done, taken, min);
                done += taken;
            }
        }
    }

    private static void accumulate(long[] values, int from, int count, long min) {
        long value = values[from - 1];
        for (int i = from; i < from + count; i++) {
            value += values[i] + min;
            values[i] = value;
        }
    }
}
