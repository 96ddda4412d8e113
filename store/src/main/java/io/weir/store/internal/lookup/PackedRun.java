package io.weir.store.internal.lookup;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.RowKind;
import io.weir.store.internal.key.RowCodec;

/** Records in key order whose rows are still as {@link RowCodec} has them. A row is named by its key's place in the step. */
public interface PackedRun {
    /** Refills {@code keys} with those of the next step, which has at least one. False at the end. */
    boolean nextKeys(BytesColumn keys);

    RowKind kind(int row);

    /** The array that holds the row. */
    byte[] bytes(int row);

    int offset(int row);

    int length(int row);
}
