package io.weir.store.internal.table;

import io.weir.store.api.WeirException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Pattern;

/** A table's name, which is safe as a path. */
record TableName(String database, String table) {
    private static final String DATABASE_SUFFIX = ".db";
    private static final Pattern PART = Pattern.compile("[\\p{L}\\p{M}\\p{N}_-]{1,128}");
    private static final int MOST_PART_BYTES = 250;

    static TableName parse(String name) {
        int dot = name.indexOf('.');
        TableName parsed = dot < 0
                ? new TableName("default", name)
                : new TableName(name.substring(0, dot), name.substring(dot + 1));
        if (!parsed.isValid()) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot use the table name \"%s\". Write database.table or table, each of 1 to 128 letters, digits, _ and -."
                            .formatted(name.substring(0, Math.min(300, name.length()))
                                    .replaceAll("\\p{Cc}", "?")));
        }
        return parsed;
    }

    /** The database that a folder of the warehouse holds, if any. */
    static Optional<String> databaseIn(String folder) {
        return folder.endsWith(DATABASE_SUFFIX)
                ? Optional.of(folder.substring(0, folder.length() - DATABASE_SUFFIX.length()))
                : Optional.empty();
    }

    boolean isValid() {
        return isPart(database) && isPart(table);
    }

    String folder() {
        return database + DATABASE_SUFFIX + "/" + table;
    }

    @Override
    public String toString() {
        return database + "." + table;
    }

    private static boolean isPart(String part) {
        return PART.matcher(part).matches() && part.getBytes(StandardCharsets.UTF_8).length <= MOST_PART_BYTES;
    }
}
