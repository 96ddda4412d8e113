package io.weir.store.api;

import io.weir.store.data.Batch;

/** A table's changes, snapshot by snapshot, in order for each key. One thread only. */
public interface ChangeStream extends AutoCloseable {
    /**
     * Refills {@code into}, a batch in the table's schema, with changes of one snapshot. False when there are no more
     * for now; a later call sees newer snapshots.
     *
     * @throws WeirException INVALID if the next snapshot has expired
     */
    boolean poll(Batch into);

    /** The snapshot whose changes the last successful {@link #poll} returned. */
    long snapshotId();

    @Override
    void close();
}
