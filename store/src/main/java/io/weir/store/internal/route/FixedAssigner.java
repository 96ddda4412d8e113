package io.weir.store.internal.route;

import io.weir.store.internal.key.BinaryRow;
import io.weir.store.internal.meta.Version;

/** Spreads keys over a fixed number of buckets. */
record FixedAssigner(BinaryRow partition, int buckets) implements Assigner {
    @Override
    public int locate(int hash) {
        return Math.abs(hash % buckets);
    }

    @Override
    public int assign(int hash) {
        return locate(hash);
    }

    @Override
    public boolean isCurrent(Version version) {
        int stored = version.totalBuckets(partition);
        return stored <= 0 || stored == buckets;
    }
}
