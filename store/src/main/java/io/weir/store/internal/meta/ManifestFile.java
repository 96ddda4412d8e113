package io.weir.store.internal.meta;

import io.weir.store.internal.file.Stats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A manifest, as a manifest list describes it.
 *
 * @param sidecars files beside the manifest, which only Paimon writes
 */
public record ManifestFile(
        String name,
        long size,
        long added,
        long deleted,
        Stats partitions,
        long schemaId,
        Bounds bounds,
        @Nullable List<String> sidecars) {

    /** What Paimon skips a manifest by. Null is unknown. */
    public record Bounds(
            @Nullable Integer minBucket,
            @Nullable Integer maxBucket,
            @Nullable Integer minLevel,
            @Nullable Integer maxLevel,
            @Nullable Long minRowId,
            @Nullable Long maxRowId,
            @Nullable Integer totalBuckets) {}

    long entries() {
        return added + deleted;
    }
}
