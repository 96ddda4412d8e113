package io.weir.store.internal.file.index;

import io.weir.store.api.Storage;
import io.weir.store.internal.file.format.RangeStream;
import java.io.DataInputStream;
import java.util.function.IntUnaryOperator;

/** A part of an open file, of which only what is asked for is fetched. */
record Region(Storage.Input input, int start, int length) {
    /** What is worth fetching to save a request, as a share of the storage's read-ahead. */
    private static final int STEP_SHARE = 128;

    /** The bytes from an offset to the end. There are none if a damaged file gives an offset outside it. */
    DataInputStream from(long offset) {
        long first = offset < 0 ? length : Math.min(offset, length);
        return new DataInputStream(new RangeStream(input, start + first, (long) start + length, step()));
    }

    /** Gives the byte at any offset, to a caller that asks for about so many. */
    IntUnaryOperator bytes(long requests) {
        if (requests * step() < length) {
            return offset -> read(offset, 1)[0];
        }
        byte[] all = read(0, length);
        return offset -> all[offset];
    }

    private byte[] read(int offset, int count) {
        byte[] bytes = new byte[count];
        input.read((long) start + offset, bytes, 0, count);
        return bytes;
    }

    private int step() {
        return Math.max(1, input.readAhead() / STEP_SHARE);
    }
}
