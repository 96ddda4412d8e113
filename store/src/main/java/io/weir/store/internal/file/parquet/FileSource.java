package io.weir.store.internal.file.parquet;

import io.weir.store.api.Storage;
import io.weir.store.internal.file.format.RangeStream;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An open file, read in ranges. A small one is fetched whole, in one request. */
final class FileSource implements AutoCloseable {
    private static final int WINDOW_SHARE = 128;

    private final Storage.Input input;
    private final long size;
    private byte @Nullable [] whole;

    /** The last part that {@link #nearEnd} fetched. */
    private byte[] window = new byte[0];

    private long windowStart;

    FileSource(Storage.Input input, long size) {
        this.input = input;
        this.size = size;
    }

    long size() {
        return size;
    }

    /** How many bytes of the file to hold, for all columns together. */
    int readAhead() {
        return input.readAhead();
    }

    byte[] tail(int length) {
        byte[] small = whole();
        if (small != null) {
            return small;
        }
        byte[] tail = new byte[length];
        input.read(size - length, tail, 0, length);
        return tail;
    }

    /** One of the small indexes that lie side by side before the footer. Its neighbours come in the same request. */
    byte[] nearEnd(long start, int length) {
        Malformed.unless(start >= 0 && length > 0 && length <= size - start, "a page index lies outside the file");
        if (whole != null) {
            return Arrays.copyOfRange(whole, (int) start, (int) start + length);
        }
        if (start < windowStart || start + length > windowStart + window.length) {
            byte[] fetched = new byte[(int) Math.min(size - start, Math.max(length, readAhead() / WINDOW_SHARE))];
            input.read(start, fetched, 0, fetched.length);
            window = fetched;
            windowStart = start;
        }
        return Arrays.copyOfRange(window, (int) (start - windowStart), (int) (start - windowStart) + length);
    }

    /** A stream over part of the file that holds at most {@code readAhead} bytes of it. */
    InputStream range(long start, long length, int readAhead) {
        Malformed.unless(start >= 0 && length > 0 && length <= size - start, "a column lies outside the file");
        byte[] small = whole();
        return small != null
                ? new ByteArrayInputStream(small, (int) start, (int) length)
                : new RangeStream(input, start, start + length, (int) Math.min(length, readAhead));
    }

    private byte @Nullable [] whole() {
        if (whole == null && size <= readAhead()) {
            byte[] bytes = new byte[(int) size];
            input.read(0, bytes, 0, bytes.length);
            whole = bytes;
        }
        return whole;
    }

    @Override
    public void close() {
        input.close();
    }
}
