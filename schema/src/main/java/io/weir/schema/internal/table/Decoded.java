package io.weir.schema.internal.table;

import io.weir.schema.internal.event.Skip;
import io.weir.store.data.Batch;
import io.weir.store.data.Schema;

/** How the decoding of a record ended. Only {@link Rows} has touched the batch. */
public sealed interface Decoded {
    /** One or more rows were appended. */
    record Rows() implements Decoded {}

    record Skipped(Skip why) implements Decoded {}

    /** The table must be created with this schema, or evolved to it. The record is known to fit it: decode it again. */
    record NeedsSchema(Schema schema) implements Decoded {}

    /**
     * The record must be decoded again with the row that is stored under this key, after all earlier records.
     *
     * @param key one row of the primary key's columns
     * @param maybeDeleted whether the row's key has changed. The delete of the old key may then have been committed
     *     before a restart, which leaves the row in earlier snapshots only.
     */
    record NeedsStoredRow(Batch key, boolean maybeDeleted) implements Decoded {}
}
