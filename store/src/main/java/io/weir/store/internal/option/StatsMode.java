package io.weir.store.internal.option;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a manifest records about a column.
 *
 * @param counts whether it has the number of nulls
 * @param boundLength the characters or bytes kept of each bound; 0 if there are no bounds
 */
public record StatsMode(boolean counts, int boundLength) {
    private static final Pattern TRUNCATE = Pattern.compile("truncate\\(([1-9][0-9]{0,8})\\)");

    static StatsMode parse(String text) {
        String mode = text.toLowerCase(Locale.ROOT);
        Matcher truncate = TRUNCATE.matcher(mode);
        if (truncate.matches()) {
            return new StatsMode(true, Integer.parseInt(truncate.group(1)));
        }
        return switch (mode) {
            case "none" -> new StatsMode(false, 0);
            case "counts" -> new StatsMode(true, 0);
            case "full" -> new StatsMode(true, Integer.MAX_VALUE);
            default -> throw new IllegalArgumentException("use none, counts, full or truncate(n)");
        };
    }
}
