package io.weir.cli.internal.print;

/** Makes text safe to show on a terminal, and measures it. */
public final class Terminal {
    private static final int FIRST_COMBINING = 0x300;

    /** The main blocks whose characters fill two cells, as pairs of first and last: East Asian scripts and emoji. */
    private static final int[] WIDE = {
        0x1100, 0x115F, 0x2E80, 0xA4CF, 0xAC00, 0xD7A3, 0xF900, 0xFAFF, 0xFE30, 0xFE6F, 0xFF00, 0xFF60, 0xFFE0, 0xFFE6,
        0x1F300, 0x1FAFF, 0x20000, 0x3FFFD
    };

    private Terminal() {}

    /** Replaces each character that could move the cursor, start a control sequence or reorder a line by its escape. */
    public static String escape(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\n' -> safe.append("\\n");
                case '\r' -> safe.append("\\r");
                case '\t' -> safe.append("\\t");
                default -> {
                    if (Character.isISOControl(c) || changesLayout(c)) {
                        safe.append("\\u%04x".formatted((int) c));
                    } else {
                        safe.append(c);
                    }
                }
            }
        }
        return safe.toString();
    }

    /** The cells that escaped text fills. */
    static int width(String text) {
        int cells = 0;
        int i = 0;
        while (i < text.length()) {
            int codePoint = text.codePointAt(i);
            cells += codePoint < FIRST_COMBINING ? 1 : width(codePoint);
            i += Character.charCount(codePoint);
        }
        return cells;
    }

    private static int width(int codePoint) {
        int type = Character.getType(codePoint);
        if (type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK || type == Character.FORMAT) {
            return 0;
        }
        for (int i = 0; i < WIDE.length; i += 2) {
            if (codePoint >= WIDE[i] && codePoint <= WIDE[i + 1]) {
                return 2;
            }
        }
        return 1;
    }

    /** Line and paragraph separators, and the overrides and isolates of text direction. */
    private static boolean changesLayout(char c) {
        return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    }
}
