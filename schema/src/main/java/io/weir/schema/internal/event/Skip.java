package io.weir.schema.internal.event;

/** Why a record changes no table. */
public enum Skip {
    HEARTBEAT,
    /** The start or the end of a source transaction, or of a snapshot. */
    TRANSACTION,
    SCHEMA_CHANGE,
    /** A logical decoding message, or a notification from the connector. */
    MESSAGE,
    /** Neither a key nor a value. */
    EMPTY,
    /** The tombstone that follows a delete. */
    REPEATED_DELETE,
    /** A delete for a table that takes none, or that does not exist. */
    IGNORED_DELETE
}
