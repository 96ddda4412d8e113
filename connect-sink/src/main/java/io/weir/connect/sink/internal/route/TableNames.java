package io.weir.connect.sink.internal.route;

import java.util.Optional;
import java.util.regex.Pattern;

/** The rule for table names, checked here so that no record's content ever becomes a path. */
public final class TableNames {
    public static final String RULE =
            "A table's name is 'table' or 'database.table', each part at most 128 letters, digits, '_' and '-'.";

    private static final Pattern NAME =
            Pattern.compile("([\\p{L}\\p{M}\\p{N}_-]{1,128}\\.)?[\\p{L}\\p{M}\\p{N}_-]{1,128}");

    private TableNames() {}

    /** The name with its database, or empty if it breaks the rule. */
    public static Optional<String> qualify(String name) {
        return NAME.matcher(name).matches() ? Optional.of(withDatabase(name)) : Optional.empty();
    }

    static String withDatabase(String name) {
        return name.indexOf('.') < 0 ? "default." + name : name;
    }
}
