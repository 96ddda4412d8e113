package io.weir.store.internal.file.parquet;

import io.weir.store.api.WeirException;
import io.weir.store.internal.memory.SpareArrays;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** A reusable, growing buffer that always has {@link Words#SLACK} after its content. */
final class ByteSink extends OutputStream {
    private static final int MAX_SIZE = Integer.MAX_VALUE - 64;

    private byte[] bytes = new byte[Words.SLACK];
    private int size;

    byte[] bytes() {
        return bytes;
    }

    int size() {
        return size;
    }

    ByteSink clear() {
        size = 0;
        return this;
    }

    /** Empties it, for content of this length. What {@link #bytes} returned before may not be touched again. */
    void clearFor(int length) {
        if (length > bytes.length - Words.SLACK && length <= MAX_SIZE) {
            giveBack();
            bytes = SpareArrays.bytes(length + Words.SLACK);
        }
        size = 0;
    }

    /** Empties it, and hands its array on to other work. */
    void giveBack() {
        SpareArrays.giveBack(bytes);
        bytes = new byte[Words.SLACK];
        size = 0;
    }

    void truncate(int newSize) {
        size = newSize;
    }

    /** Appends {@code length} undefined bytes and returns where they start. Call {@link #bytes} afterwards. */
    int extend(long length) {
        if (length > bytes.length - Words.SLACK - size) {
            grow(size + length);
        }
        int start = size;
        size += (int) length;
        return start;
    }

    private void grow(long needed) {
        if (needed > MAX_SIZE) {
            throw new WeirException(
                    WeirException.Kind.UNSUPPORTED, "A Parquet page holds at most 2 GiB. Store smaller values.");
        }
        long roomy = Math.max(needed + needed / 16, bytes.length * 3L / 2);
        bytes = Arrays.copyOf(bytes, (int) Math.min(MAX_SIZE, roomy) + Words.SLACK);
    }

    @Override
    public void write(int value) {
        int at = extend(1);
        bytes[at] = (byte) value;
    }

    @Override
    public void write(byte[] source, int start, int length) {
        int at = extend(length);
        System.arraycopy(source, start, bytes, at, length);
    }

    /** Appends the low {@code length} bytes of a number. */
    void writeLittleEndian(long value, int length) {
        int at = extend(length);
        Words.putLong(bytes, at, value);
    }

    void writeVarLong(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            write((int) rest | 0x80);
        }
        write((int) rest);
    }

    void writeZigZag(long value) {
        writeVarLong((value << 1) ^ (value >> 63));
    }

    /** Appends one of the format's structures. */
    void writeStructure(Structure structure) {
        try {
            structure.writeTo(this);
        } catch (IOException e) {
            throw new WeirException(WeirException.Kind.INTERNAL, "Cannot encode Parquet metadata.", e);
        }
    }

    /** A call to one of the writing methods of {@link Util}. */
    interface Structure {
        void writeTo(OutputStream out) throws IOException;
    }
}
