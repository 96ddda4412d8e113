package io.weir.store.internal.meta;

import io.weir.store.internal.key.BinaryRow;

/** A bucket of a partition. */
public record BucketId(BinaryRow partition, int bucket) {}
