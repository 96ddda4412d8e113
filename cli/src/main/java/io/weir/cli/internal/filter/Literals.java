package io.weir.cli.internal.filter;

import io.weir.schema.internal.table.JsonRows;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import java.time.Instant;
import java.util.regex.Pattern;

/** Reads the values that a user types, as a load would. Every failure is an {@link IllegalArgumentException}. */
public final class Literals {
    private static final DataType INSTANT = DataType.timestampLtz(9);
    private static final Pattern BARE_NUMBER = Pattern.compile("[+-]?[0-9.]+([eE][+-]?[0-9]+)?");

    private Literals() {}

    /** A value that the column can hold exactly. */
    public static Object parse(Field column, String text) {
        return parseAs(column.type(), column, text);
    }

    /** A time, in UTC unless it has an offset; or milliseconds since 1970. */
    public static Instant instant(String text) {
        try {
            return (Instant) read(INSTANT, text);
        } catch (BadRecordException e) {
            throw new IllegalArgumentException("'%s' is not a time such as 2026-03-01T10:00:00Z.".formatted(text), e);
        }
    }

    /** A date or a time to compare a column with. A number is refused: 20260301 and 1772359200 would both be misread. */
    static Object moment(Field column, String text) {
        if (BARE_NUMBER.matcher(text.strip()).matches()) {
            throw unfit(column, text, "Write a date or time in single quotes, such as '2026-03-01 10:00:00'.");
        }
        return parseAs(INSTANT, column, text);
    }

    static Object parseAs(DataType type, Field column, String text) {
        try {
            return read(type, text);
        } catch (BadRecordException e) {
            throw unfit(column, text, e.reason());
        }
    }

    static IllegalArgumentException unfit(Field column, String text, String reason) {
        return new IllegalArgumentException("'%s' does not fit column %s: %s".formatted(text, column, reason));
    }

    private static Object read(DataType type, String text) {
        Column values = Column.of(type);
        JsonRows.appendText(text, values);
        Object value = values.get(0);
        if (value == null) {
            throw new IllegalArgumentException("'%s' is not a value of type %s.".formatted(text, type));
        }
        return value;
    }
}
