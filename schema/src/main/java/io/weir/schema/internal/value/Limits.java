package io.weir.schema.internal.value;

/**
 * How large a record may be. One that is larger is a bad record.
 *
 * @param recordBytes the size of a record's value
 * @param keyBytes the size of a row's primary key
 * @param depth levels of objects and arrays, the row itself included
 * @param columns the columns of a table, members of nested rows included
 * @param values the values in a record, at all levels
 */
public record Limits(int recordBytes, int keyBytes, int depth, int columns, int values) {
    /** The most that {@link #depth} may be, since values are walked by recursion. */
    public static final int MAX_DEPTH = 90;

    public static final Limits DEFAULT = new Limits(16 << 20, 16 << 10, 32, 1000, 1_000_000);

    public Limits {
        if (recordBytes < 1 || keyBytes < 1 || columns < 1 || values < 1 || depth < 1 || depth > MAX_DEPTH) {
            throw new IllegalArgumentException(
                    "Limits must be positive, and the depth at most %s.".formatted(MAX_DEPTH));
        }
    }

    /** The limits on a schema in JSON, which is twice as deep as the values that it describes. */
    public Limits forSchemas() {
        return new Limits(recordBytes, keyBytes, MAX_DEPTH, columns, Math.max(values, DEFAULT.values));
    }

    public BadRecordException tooLarge() {
        return new BadRecordException(
                "The record is larger than %s bytes. Raise weir.limits.record.bytes.".formatted(recordBytes));
    }

    public BadRecordException tooDeep() {
        return new BadRecordException(
                "The record is nested more than %s levels deep. Raise weir.limits.depth.".formatted(depth));
    }
}
