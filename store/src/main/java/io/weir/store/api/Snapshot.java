package io.weir.store.api;

import java.time.Instant;

/** One committed state of a table. */
public interface Snapshot {
    /** Why a snapshot was made. */
    enum Kind {
        /** New rows. */
        APPEND,
        /** The same rows in other files. */
        COMPACT,
        /** Rows replaced or dropped wholesale. */
        OVERWRITE,
        /** Statistics, by Paimon. */
        ANALYZE
    }

    long id();

    /** Tells apart snapshots that have had the same id, since Paimon's rollback reuses ids. */
    String fingerprint();

    Kind kind();

    Instant time();

    long schemaId();

    /** Rows in live files, counting replaced rows and deletes that compaction has not yet removed. */
    long storedRows();
}
