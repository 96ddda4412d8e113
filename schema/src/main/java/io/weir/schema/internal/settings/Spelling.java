package io.weir.schema.internal.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds what a misspelt name was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** Whether a key starts with {@code weir.}, or with a slip of it. */
    public static boolean isMeantForWeir(String key) {
        return key.matches("(?is)(weir|wier|wei|weird)[._-].*");
    }

    /** A sentence that suggests the nearest candidate, after a space; empty if none is near. */
    public static String suggest(String name, Collection<String> candidates) {
        return nearest(name, candidates).map(" Did you mean %s?"::formatted).orElse("");
    }

    public static Optional<String> nearest(String name, Collection<String> candidates) {
        String typed = fold(name);
        return candidates.stream()
                .sorted()
                .min(Comparator.comparingInt(candidate -> distance(typed, fold(candidate))))
                .filter(candidate -> distance(typed, fold(candidate)) <= Math.max(2, typed.length() / 3));
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[._-]", "");
    }

    /** Levenshtein's. */
    private static int distance(String a, String b) {
        int[] row = new int[b.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[b.length()];
    }
}
