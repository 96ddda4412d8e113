package io.weir.schema.internal.event;

import io.weir.schema.internal.value.Shape;
import io.weir.store.data.DataType;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shapes of values that come as MySQL's text, by their declared type, such as {@code int(10) unsigned}. */
final class MySqlTypes {
    private static final Pattern DECLARATION =
            Pattern.compile("\\s*([a-z]+)\\s*(?:\\(\\s*([0-9]{1,3})\\s*(?:,\\s*([0-9]{1,3})\\s*)?\\))?");
    private static final Shape UNSIGNED_64 = Shape.plain(DataType.decimal(20, 0));
    private static final int MAX_PRECISION = 38;

    private MySqlTypes() {}

    static Shape shape(String declaration) {
        String lower = declaration.toLowerCase(Locale.ROOT);
        Matcher parts = DECLARATION.matcher(lower);
        if (!parts.lookingAt()) {
            return Shape.STRING;
        }
        boolean unsigned = lower.contains("unsigned");
        int size = parts.group(2) == null ? -1 : Integer.parseInt(parts.group(2));
        int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        return switch (parts.group(1)) {
            case "tinyint", "bool", "boolean" -> unsigned ? Shape.INT16 : Shape.INT8;
            case "smallint" -> unsigned ? Shape.INT32 : Shape.INT16;
            case "mediumint", "year" -> Shape.INT32;
            case "int", "integer" -> unsigned ? Shape.INT64 : Shape.INT32;
            case "bigint" -> unsigned ? UNSIGNED_64 : Shape.INT64;
            case "bit" -> size >= 0 && size < Long.SIZE ? Shape.INT64 : UNSIGNED_64;
            case "float" -> Shape.FLOAT32;
            case "double", "real" -> Shape.FLOAT64;
            case "decimal", "numeric" -> decimal(size, scale);
            case "date" -> Shape.DATE;
            // Canal prints a TIMESTAMP in its own zone and does not name it, so it is not an instant here.
            case "datetime", "timestamp" -> Shape.timestamp(size > 3 ? TimeUnit.MICROSECONDS : TimeUnit.MILLISECONDS);
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> Shape.LATIN1_BYTES;
            default -> Shape.STRING;
        };
    }

    private static Shape decimal(int precision, int scale) {
        boolean fits = precision >= 1 && precision <= MAX_PRECISION && scale <= precision;
        return fits ? Shape.plain(DataType.decimal(precision, scale)) : Shape.STRING;
    }
}
