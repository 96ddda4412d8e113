package io.weir.schema.internal.column;

/** Something about a stored record that its owner should know. */
public enum Notice {
    ZERO_DATE("A zero date, such as 0000-00-00, is stored as null."),
    LOOKS_LIKE_SECONDS(
            "A time read as milliseconds falls in the early 1970s. If it counts seconds, set" + " weir.epoch-unit=s."),
    TYPES_MISSING("The change events carry no schema, so decimals, dates and bytes are stored as the text or number"
            + " that stands for them. Turn schemas on in the source's converter, or declare the types in"
            + " weir.columns."),
    NO_STORED_VALUE("An update left a large value out as unchanged, but the table has no earlier row, so it is stored"
            + " as null. REPLICA IDENTITY FULL makes PostgreSQL send such values."),
    KEY_UNUSED("The change events have a Kafka key, but the table has none, so it keeps every version of a row. If that"
            + " key is a bare value or text, name its column in weir.primary-key, for a new table."),
    OLD_KEY_UNKNOWN("This column is in the table's key but not in the source's, and updates carry no old row. If one"
            + " changes the column, the table keeps both rows. REPLICA IDENTITY FULL makes PostgreSQL send old rows."),
    TABLES_MERGED("Several source tables feed this table, so rows with equal keys overwrite each other. Unless they are"
            + " shards of one table, set weir.route-field=table.");

    private final String message;

    Notice(String message) {
        this.message = message;
    }

    public String message() {
        return message;
    }
}
