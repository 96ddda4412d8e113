package io.weir.connect.source.internal.record;

/** The form of a record's value. */
public enum Envelope {
    /** {@code before}, {@code after}, {@code source} and {@code op}; a tombstone follows each delete. */
    DEBEZIUM,
    /** The new row, or a tombstone. */
    UPSERT,
    /** Each row of the changelog, with its kind. */
    CHANGELOG
}
