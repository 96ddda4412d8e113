package io.weir.store.api;

import io.weir.store.data.Batch;
import java.util.BitSet;

/** Finds the rows of one snapshot by primary key, through indexes that it builds on local disk. One thread only. */
public interface Lookup extends AutoCloseable {
    /**
     * Refills {@code into}, a batch in the table's schema, with the row of each key that has one, in the keys' order.
     *
     * @param keys the primary-key columns, in the primary key's order
     * @param found is left holding the positions in {@code keys} that have a row
     */
    void find(Batch keys, Batch into, BitSet found);

    /** Moves to the latest snapshot. */
    void refresh();

    @Override
    void close();
}
