package io.weir.store.internal.meta;

import io.weir.store.api.WeirException;
import io.weir.store.data.Field;
import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.file.IndexFile;
import io.weir.store.internal.key.BinaryRow;
import io.weir.store.internal.key.BinaryRowOrder;
import io.weir.store.internal.meta.ManifestEntry.Identity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live files of one snapshot. Immutable; a child shares the file lists of the buckets that did not change. */
public final class Version {
    private final @Nullable SnapshotFile snapshot;
    private final List<ManifestFile> manifests;
    private final NavigableMap<BucketId, Bucket> buckets;
    private final Indexes indexes;
    /** Grouped at first need. Threads that race to do so get equal results. */
    private volatile @Nullable Map<BinaryRow, Map<BucketId, IndexFile>> hashIndexesByPartition;

    private record Bucket(int totalBuckets, List<DataFile> files) {}

    private Version(
            @Nullable SnapshotFile snapshot,
            List<ManifestFile> manifests,
            NavigableMap<BucketId, Bucket> buckets,
            Indexes indexes) {
        this.snapshot = snapshot;
        this.manifests = List.copyOf(manifests);
        this.buckets = buckets;
        this.indexes = indexes;
    }

    static Version empty(List<Field> partitionFields) {
        Comparator<BucketId> order = Comparator.comparing(BucketId::partition, new BinaryRowOrder(partitionFields))
                .thenComparingInt(BucketId::bucket);
        return new Version(null, List.of(), new TreeMap<>(order), Indexes.NONE);
    }

    /** The snapshot's id; 0 before the first. */
    public long id() {
        return snapshot == null ? 0 : snapshot.id();
    }

    public Optional<SnapshotFile> snapshot() {
        return Optional.ofNullable(snapshot);
    }

    /** The buckets that hold files, ordered by partition value and then by number. */
    public Set<BucketId> buckets() {
        return Collections.unmodifiableSet(buckets.keySet());
    }

    /** In the order in which they were added; in a bucketed append table, in the order of their rows. */
    public List<DataFile> files(BucketId bucket) {
        Bucket found = buckets.get(bucket);
        return found == null ? List.of() : found.files();
    }

    /** The files of each bucket, in the order of {@link #buckets}. */
    public Stream<List<DataFile>> filesByBucket() {
        return buckets.values().stream().map(Bucket::files);
    }

    public Indexes indexes() {
        return indexes;
    }

    public Map<BucketId, IndexFile> hashIndexes() {
        return Collections.unmodifiableMap(indexes.hashes());
    }

    /** Those of one partition. */
    public Map<BucketId, IndexFile> hashIndexes(BinaryRow partition) {
        Map<BinaryRow, Map<BucketId, IndexFile>> grouped = hashIndexesByPartition;
        if (grouped == null) {
            grouped = indexes.hashes().entrySet().stream()
                    .collect(Collectors.groupingBy(
                            entry -> entry.getKey().partition(),
                            Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (a, b) -> a, LinkedHashMap::new)));
            hashIndexesByPartition = grouped;
        }
        return Collections.unmodifiableMap(grouped.getOrDefault(partition, Map.of()));
    }

    /** The {@code bucket} option under which a partition was written; 0 if it has no files. */
    public int totalBuckets(BinaryRow partition) {
        Map.Entry<BucketId, Bucket> first = buckets.subMap(
                        new BucketId(partition, Integer.MIN_VALUE),
                        true,
                        new BucketId(partition, Integer.MAX_VALUE),
                        true)
                .firstEntry();
        return first == null ? 0 : first.getValue().totalBuckets();
    }

    /** The snapshot's base and delta manifests, in order. */
    public List<ManifestFile> manifests() {
        return manifests;
    }

    /** Whether no file of an earlier version has been replaced since. */
    public boolean hasFilesOf(Version earlier) {
        return earlier.buckets().stream().allMatch(bucket -> files(bucket).containsAll(earlier.files(bucket)));
    }

    /** An ADD for each live file. */
    public List<ManifestEntry> entries() {
        List<ManifestEntry> entries = new ArrayList<>();
        buckets.forEach((id, bucket) ->
                bucket.files().forEach(file -> entries.add(new ManifestEntry(true, id, bucket.totalBuckets(), file))));
        return entries;
    }

    long fileCount() {
        return buckets.values().stream()
                .mapToLong(bucket -> bucket.files().size())
                .sum();
    }

    /** The version of a later snapshot, given its manifests, its indexes and the entries since this one. */
    public Version advance(
            SnapshotFile next, List<ManifestFile> nextManifests, List<ManifestEntry> changes, Indexes nextIndexes) {
        Map<BucketId, List<ManifestEntry>> byBucket = new HashMap<>();
        changes.forEach(entry -> byBucket.computeIfAbsent(entry.bucket(), id -> new ArrayList<>())
                .add(entry));
        NavigableMap<BucketId, Bucket> nextBuckets = new TreeMap<>(buckets);
        byBucket.forEach((id, entries) -> nextBuckets.compute(id, (key, old) -> apply(id, old, entries)));
        Stream.concat(indexes.vectors().keySet().stream(), nextIndexes.vectors().keySet().stream())
                .distinct()
                .filter(id -> byBucket.containsKey(id) || !indexes.vectors(id).equals(nextIndexes.vectors(id)))
                .forEach(id -> nextBuckets.computeIfPresent(
                        id, (key, bucket) -> new Bucket(bucket.totalBuckets(), nextIndexes.mark(id, bucket.files()))));
        return new Version(next, nextManifests, nextBuckets, nextIndexes);
    }

    private static @Nullable Bucket apply(BucketId id, @Nullable Bucket old, List<ManifestEntry> entries) {
        Map<Identity, DataFile> live = new LinkedHashMap<>();
        int totalBuckets = 0;
        if (old != null) {
            old.files().forEach(file -> live.put(Identity.of(id, file), file));
            totalBuckets = old.totalBuckets();
        }
        for (ManifestEntry entry : entries) {
            if (entry.adds()) {
                live.put(entry.identity(), entry.file());
                totalBuckets = entry.totalBuckets();
            } else {
                live.remove(entry.identity());
            }
        }
        live.values().forEach(Version::checkLocal);
        return live.isEmpty() ? null : new Bucket(totalBuckets, inOrder(live.values(), totalBuckets));
    }

    private static List<DataFile> inOrder(Collection<DataFile> files, int totalBuckets) {
        boolean isQueue =
                totalBuckets > 0 && files.iterator().next().keys().first().arity() == 0;
        return isQueue
                ? files.stream()
                        .sorted(Comparator.comparingLong(
                                file -> file.sequences().min()))
                        .toList()
                : List.copyOf(files);
    }

    static DataFile checkLocal(DataFile file) {
        if (file.extras().externalPath() != null) {
            throw new WeirException(
                    WeirException.Kind.UNSUPPORTED,
                    "Cannot use the table: its file %s lies outside its folder, and Weir does not support data-file.external-paths. Use Paimon for it."
                            .formatted(file.name()));
        }
        return file;
    }
}
