package io.weir.connect.sink.internal.config;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A task's one budget, and its shares. */
public record Memory(long totalBytes) {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,3})?)\\s*(?:([kmg])i?)?(?:b|bytes)?");
    private static final long MIB = 1 << 20;
    /** More than this between two stages adds delay and no speed. */
    private static final long MAX_SHARE = 8 * MIB;

    static Memory parse(String text) {
        Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            throw new IllegalArgumentException("'%s' is not a size, such as 256mb or 2gb.".formatted(text));
        }
        int power = size.group(2) == null ? 0 : 1 + "kmg".indexOf(size.group(2));
        long bytes = (long) (Double.parseDouble(size.group(1)) * (1L << (10 * power)));
        if (bytes < MIB) {
            throw new IllegalArgumentException("'%s' is less than 1mb. Give a unit, as in 256mb.".formatted(text));
        }
        return new Memory(bytes);
    }

    /** For records that wait for the writer's thread. As much again is for bad ones that wait to be acknowledged. */
    public long queueBytes() {
        return Math.min(MAX_SHARE, totalBytes / 16);
    }

    /** For decoded rows that wait for their table's writer. */
    public long batchBytes() {
        return Math.min(MAX_SHARE, totalBytes / 32);
    }

    /** For the store's write buffers. The batches' arrays may be twice their rows, in use and again when kept for reuse. */
    public long sessionBytes() {
        return totalBytes - 2 * queueBytes() - 4 * batchBytes();
    }
}
