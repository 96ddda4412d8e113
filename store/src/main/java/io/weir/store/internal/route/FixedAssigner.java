package io.weir.store.internal.route;

import io.weir.store.internal.key.BinaryRow;
import io.weir.store.internal.meta.Version;

/** Spreads keys over a fixed number of buckets: as many as the partition's files were written with, if it has any. */
record FixedAssigner(BinaryRow partition, int declared, int buckets) implements Assigner {
    @Override
    public int locate(int hash, Version version) {
        return Division.slotOfHash(hash, buckets);
    }

    @Override
    public int assign(int hash, Version version) {
        return locate(hash, version);
    }

    @Override
    public Assigner catchUp(Version version, Division division) {
        int stored = version.totalBuckets(partition);
        return new FixedAssigner(partition, declared, stored > 0 ? stored : declared);
    }
}
