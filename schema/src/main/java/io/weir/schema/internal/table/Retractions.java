package io.weir.schema.internal.table;

/** What a keyed table is told about the rows that go away. */
public enum Retractions {
    /** A delete is its key. An update is its new row. */
    KEYS,
    /** A delete is its old row, and an update its old row and its new one, for a changelog made from the input. */
    IMAGES,
    /** Nothing: the table keeps the first row of each key. */
    NONE
}
