package io.weir.schema.internal.value;

/** What a node of a {@link Tape} holds. */
public enum Token {
    NULL("null"),
    BOOLEAN("a boolean"),
    /** An integer within 64 bits. */
    LONG("a number"),
    FLOAT("a number"),
    DOUBLE("a number"),
    /** Any other JSON number, as it was spelt. */
    NUMBER("a number"),
    /** An exact decimal, spelt like a NUMBER. */
    DECIMAL("a number"),
    /** Well-formed UTF-8. */
    TEXT("text"),
    BYTES("bytes"),
    /** Named members. */
    OBJECT("an object"),
    ARRAY("an array"),
    /** Keys and values by turns. */
    MAP("a map");

    private final String description;

    Token(String description) {
        this.description = description;
    }

    /** How an error refers to such a value. */
    public String description() {
        return description;
    }

    public boolean isNested() {
        return this == OBJECT || this == ARRAY || this == MAP;
    }
}
