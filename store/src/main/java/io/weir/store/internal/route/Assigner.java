package io.weir.store.internal.route;

import io.weir.store.internal.file.IndexFile;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.Version;
import java.util.Map;

/** Maps key hashes to the buckets of one partition. One thread only. */
sealed interface Assigner extends AutoCloseable permits FixedAssigner, DynamicAssigner {
    int NONE = -1;

    /** The bucket that holds the key, if any does; perhaps {@link #NONE}. */
    int locate(int hash);

    /** The bucket to write the key to. */
    int assign(int hash);

    /** Whether it is still right for the partition as {@code version} has it. */
    boolean isCurrent(Version version);

    /** Writes the hash indexes that have changed, which the caller now owns. */
    default Map<BucketId, IndexFile> flush() {
        return Map.of();
    }

    @Override
    default void close() {}
}
