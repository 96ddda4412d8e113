package io.weir.store.internal.meta;

import io.weir.store.internal.file.DataFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds a file to a table, or deletes it.
 *
 * @param totalBuckets the partition's fixed number of buckets, or -1
 */
public record ManifestEntry(boolean adds, BucketId bucket, int totalBuckets, DataFile file) {
    /** What a DELETE has in common with its ADD. */
    public record Identity(BucketId bucket, int level, String name, DataFile.Extras extras) {
        public static Identity of(BucketId bucket, DataFile file) {
            return new Identity(bucket, file.level(), file.name(), file.extras());
        }
    }

    public Identity identity() {
        return Identity.of(bucket, file);
    }

    /** The same change in fewer entries: a DELETE cancels an earlier ADD, and the rest keep their order. */
    static List<ManifestEntry> net(List<ManifestEntry> entries) {
        List<ManifestEntry> net = new ArrayList<>();
        Map<Identity, ManifestEntry> added = new LinkedHashMap<>();
        for (ManifestEntry entry : entries) {
            if (entry.adds) {
                added.put(entry.identity(), entry);
            } else if (added.remove(entry.identity()) == null) {
                net.add(entry);
            }
        }
        net.addAll(added.values());
        return net;
    }
}
