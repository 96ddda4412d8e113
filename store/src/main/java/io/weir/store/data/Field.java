package io.weir.store.data;

import java.util.List;

/**
 * A column, or a member of a ROW.
 *
 * @param id identifies the field across schema changes; {@link #NO_ID} until a table assigns it
 */
public record Field(int id, String name, DataType type) {
    public static final int NO_ID = -1;

    public static Field of(String name, DataType type) {
        return new Field(NO_ID, name, type);
    }

    /** Parses a list such as {@code id BIGINT NOT NULL, `unit price` DECIMAL(10, 2)}. */
    public static List<Field> parseAll(String declarations) {
        return TypeParser.fields(declarations);
    }

    public Field withType(DataType newType) {
        return new Field(id, name, newType);
    }

    /** The declaration, as {@link #parseAll} reads it. */
    @Override
    public String toString() {
        return TypeParser.quote(name) + " " + type;
    }
}
