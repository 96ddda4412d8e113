package io.weir.store.internal.write;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;

/**
 * A stretch of the caller's rows, on its way to the buckets.
 *
 * @param keys the sort keys of the rows from {@code first} on
 */
record Slice(Batch rows, int first, BytesColumn keys) {}
