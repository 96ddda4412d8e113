package io.weir.store.internal.route;

import io.weir.store.internal.meta.BucketId;
import java.util.BitSet;

/**
 * A table's slots, and those that a writer applies itself. A row of any other slot is routed to the bucket with its
 * slot's number, where it only waits to be staged.
 */
public record Division(int slots, BitSet owned) {
    /** Right for reading any table. */
    public static Division whole() {
        return all(1);
    }

    public static Division all(int slots) {
        BitSet owned = new BitSet();
        owned.set(0, slots);
        return new Division(slots, owned);
    }

    public static int slotOfHash(int hash, int slots) {
        return Math.abs(hash % slots);
    }

    public int slotOf(BucketId bucket) {
        return bucket.bucket() % slots;
    }

    public boolean owns(BucketId bucket) {
        return owned.get(slotOf(bucket));
    }
}
