package io.weir.cli.internal.filter;

import java.util.Arrays;

/** A pattern of SQL's LIKE. Unlike a regular expression's, its worst case is the text's length times its own. */
final class LikePattern {
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    private final int[] symbols;

    /** Reads a pattern. {@code escape} is one character, or empty for none. */
    LikePattern(String pattern, String escape) {
        int[] written = pattern.codePoints().toArray();
        int[] read = new int[written.length];
        int count = 0;
        int i = 0;
        while (i < written.length) {
            int c = written[i++];
            if (escape.isEmpty() || c != escape.codePointAt(0)) {
                read[count++] = symbol(c);
            } else if (i < written.length) {
                read[count++] = written[i++];
            } else {
                throw new IllegalArgumentException("A LIKE pattern cannot end in its escape character.");
            }
        }
        symbols = Arrays.copyOf(read, count);
    }

    boolean matches(String text) {
        int at = 0;
        int next = 0;
        int afterRun = -1;
        int runEnd = 0;
        while (at < text.length()) {
            int c = text.codePointAt(at);
            if (is(next, ANY_RUN)) {
                afterRun = ++next;
                runEnd = at;
            } else if (is(next, c) || is(next, ANY_ONE)) {
                next++;
                at += Character.charCount(c);
            } else if (afterRun >= 0) {
                // Only the latest % ever needs to take more.
                runEnd = text.offsetByCodePoints(runEnd, 1);
                at = runEnd;
                next = afterRun;
            } else {
                return false;
            }
        }
        while (is(next, ANY_RUN)) {
            next++;
        }
        return next == symbols.length;
    }

    private boolean is(int position, int symbol) {
        return position < symbols.length && symbols[position] == symbol;
    }

    private static int symbol(int c) {
        return switch (c) {
            case '%' -> ANY_RUN;
            case '_' -> ANY_ONE;
            default -> c;
        };
    }
}
