package io.weir.schema.internal.event;

/** What made a record, as far as the record shows. */
public enum Origin {
    /** An ordinary event, or a tombstone. */
    PLAIN,
    /** A row that Debezium flattened without saying what happened to it. */
    DEBEZIUM_ROW,
    /** A Debezium envelope, or a flattened row with {@code __op} or {@code __deleted}. */
    DEBEZIUM_CHANGE,
    CANAL,
    MAXWELL;

    /** Whether such records tell inserts, updates and deletes apart. */
    public boolean hasOperations() {
        return this != PLAIN && this != DEBEZIUM_ROW;
    }

    public boolean isDebezium() {
        return this == DEBEZIUM_ROW || this == DEBEZIUM_CHANGE;
    }
}
