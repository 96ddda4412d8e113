package io.weir.cli.internal.load;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Splits UTF-8 into lines without decoding it. A line ends in LF, CRLF, CR or the end of the input. Blank lines are
 * skipped, and so is a byte order mark at the start of any line, where joining files leaves it.
 */
final class Lines {
    private static final int INITIAL_BYTES = 1 << 16;
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private final String source;
    private final InputStream in;
    private final int maxLineBytes;
    private byte[] buffer = new byte[INITIAL_BYTES];
    private int filled;
    private int unread;
    private int start;
    private int end;
    private long number;
    private boolean afterCarriageReturn;
    private boolean exhausted;

    Lines(String source, InputStream in, int maxLineBytes) {
        this.source = source;
        this.in = in;
        this.maxLineBytes = maxLineBytes;
    }

    /** Moves to the next line that is not blank. False at the end. */
    boolean next() throws IOException {
        while (nextRaw()) {
            skipPadding();
            if (start < end) {
                return true;
            }
        }
        return false;
    }

    /** Holds the line until the next call of {@link #next}. */
    byte[] bytes() {
        return buffer;
    }

    int start() {
        return start;
    }

    int length() {
        return end - start;
    }

    LoadException error(String cause) {
        return new LoadException(source + ", line " + number, cause);
    }

    private boolean nextRaw() throws IOException {
        if (afterCarriageReturn && (unread < filled || fill()) && buffer[unread] == '\n') {
            unread++;
        }
        number++;
        int length = 0;
        do {
            length = lineEnd(unread + length) - unread;
            if (length > maxLineBytes) {
                throw error(
                        "The line is longer than %s bytes. Put each row on a line of its own.".formatted(maxLineBytes));
            }
        } while (unread + length == filled && fill());
        start = unread;
        end = start + length;
        boolean terminated = end < filled;
        afterCarriageReturn = terminated && buffer[end] == '\r';
        unread = terminated ? end + 1 : end;
        return terminated || length > 0;
    }

    private int lineEnd(int from) {
        int at = from;
        while (at < filled && buffer[at] != '\n' && buffer[at] != '\r') {
            at++;
        }
        return at;
    }

    /** Reads more, after moving what is unread to the front. False at the end of the input. */
    private boolean fill() throws IOException {
        if (exhausted) {
            return false;
        }
        if (unread > 0) {
            System.arraycopy(buffer, unread, buffer, 0, filled - unread);
            filled -= unread;
            unread = 0;
        } else if (filled == buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * filled, maxLineBytes + 1));
        }
        int read = in.read(buffer, filled, buffer.length - filled);
        exhausted = read < 0;
        filled += Math.max(0, read);
        return !exhausted;
    }

    private void skipPadding() {
        int mark = BYTE_ORDER_MARK.length;
        if (length() >= mark && Arrays.equals(buffer, start, start + mark, BYTE_ORDER_MARK, 0, mark)) {
            start += mark;
        }
        while (start < end && (buffer[start] == ' ' || buffer[start] == '\t')) {
            start++;
        }
    }
}
