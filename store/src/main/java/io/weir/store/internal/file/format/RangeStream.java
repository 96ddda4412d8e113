package io.weir.store.internal.file.format;

import io.weir.store.api.Storage;
import io.weir.store.internal.memory.SpareArrays;
import java.io.InputStream;

/** Part of a file, fetched in requests of at least a given size. Its buffer goes back to the spares with its last byte. */
public final class RangeStream extends InputStream {
    private final Storage.Input input;
    private final long end;
    private final int readAhead;
    private long fetched;
    private byte[] buffer = new byte[0];
    private int position;
    private int limit;

    public RangeStream(Storage.Input input, long start, long end, int readAhead) {
        this.input = input;
        this.fetched = start;
        this.end = end;
        this.readAhead = readAhead;
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (position == limit && fetched == end) {
            return length == 0 ? 0 : -1;
        }
        int taken = position == limit && length >= readAhead ? fetch(into, offset, length) : copy(into, offset, length);
        if (position == limit && fetched == end) {
            buffer = SpareArrays.giveBack(buffer);
        }
        return taken;
    }

    private int copy(byte[] into, int offset, int length) {
        if (position == limit) {
            buffer = buffer.length == 0 ? SpareArrays.bytes(readAhead) : buffer;
            limit = fetch(buffer, 0, readAhead);
            position = 0;
        }
        int taken = Math.min(length, limit - position);
        System.arraycopy(buffer, position, into, offset, taken);
        position += taken;
        return taken;
    }

    private int fetch(byte[] into, int offset, int atMost) {
        int length = (int) Math.min(atMost, end - fetched);
        input.read(fetched, into, offset, length);
        fetched += length;
        return length;
    }
}
