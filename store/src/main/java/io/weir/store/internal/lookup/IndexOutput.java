package io.weir.store.internal.lookup;

import io.weir.store.internal.memory.SpareArrays;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;

/** Appends to an index file in aligned blocks, which the page cache takes in fewer pieces. One thread only. */
final class IndexOutput {
    static final int BLOCK_BYTES = 128 << 10;

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, Segment.ORDER);
    private final FileChannel channel;
    private final CRC32C checksum = new CRC32C();
    /** A number may reach beyond the block, and then begins the next. */
    private byte[] block = SpareArrays.bytes(BLOCK_BYTES + Long.BYTES);

    private long blockStart;
    private int filled;
    private int summed;

    IndexOutput(FileChannel channel) {
        this.channel = channel;
    }

    long position() {
        return blockStart + filled;
    }

    void putByte(byte value) throws IOException {
        block[filled] = value;
        advance(Byte.BYTES);
    }

    void putInt(int value) throws IOException {
        INT.set(block, filled, value);
        advance(Integer.BYTES);
    }

    void putLong(long value) throws IOException {
        putInt((int) value);
        putInt((int) (value >>> Integer.SIZE));
    }

    void put(byte[] bytes, int start, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int part = Math.min(length - done, BLOCK_BYTES - filled);
            System.arraycopy(bytes, start + done, block, filled, part);
            done += part;
            advance(part);
        }
    }

    void put(long[] words, int count) throws IOException {
        for (int done = 0; done < count; ) {
            int part = Math.min(count - done, (BLOCK_BYTES - filled + Long.BYTES - 1) / Long.BYTES);
            ByteBuffer.wrap(block, filled, Long.BYTES * part)
                    .order(Segment.ORDER)
                    .asLongBuffer()
                    .put(words, done, part);
            done += part;
            advance(Long.BYTES * part);
        }
    }

    /** Starts the {@link #checksum} afresh. */
    void resetChecksum() {
        checksum.reset();
        summed = filled;
    }

    /** Covers all that was put since it was reset. */
    CRC32C checksum() {
        checksum.update(block, summed, filled - summed);
        summed = filled;
        return checksum;
    }

    /** Replaces bytes that were put earlier. */
    void patch(long start, byte[] bytes) throws IOException {
        int inFile = (int) Math.max(0, Math.min(bytes.length, blockStart - start));
        write(start, bytes, inFile);
        if (inFile < bytes.length) {
            System.arraycopy(bytes, inFile, block, (int) (start + inFile - blockStart), bytes.length - inFile);
        }
    }

    /** Writes the rest. Nothing may be put afterwards. */
    void finish() throws IOException {
        write(blockStart, block, filled);
        block = SpareArrays.giveBack(block);
    }

    private void advance(int length) throws IOException {
        filled += length;
        if (filled >= BLOCK_BYTES) {
            endBlock();
        }
    }

    private void endBlock() throws IOException {
        checksum.update(block, summed, BLOCK_BYTES - summed);
        write(blockStart, block, BLOCK_BYTES);
        blockStart += BLOCK_BYTES;
        filled -= BLOCK_BYTES;
        summed = 0;
        System.arraycopy(block, BLOCK_BYTES, block, 0, filled);
    }

    private void write(long start, byte[] bytes, int length) throws IOException {
        ByteBuffer rest = ByteBuffer.wrap(bytes, 0, length);
        while (rest.hasRemaining()) {
            channel.write(rest, start + rest.position());
        }
    }
}
