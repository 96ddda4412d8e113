package io.weir.store.internal.write;

import io.weir.store.internal.key.BinaryRow;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.SnapshotFile;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.meta.Version;
import io.weir.store.internal.option.TableOptions;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Finds commits of others that void uncommitted rows. Duplicates are dropped and buckets chosen as rows arrive, while
 * the committer checks only from its own head on, and publishing a compaction moves that head.
 */
final class Interference {
    private Interference() {}

    /** Why rows that were written to {@code touched} on {@code basis} cannot be committed on {@code head}. */
    static Optional<String> since(
            Version basis, Version head, TableDir dir, TableSchema schema, Set<BucketId> touched) {
        if (!schema.keyed() || touched.isEmpty()) {
            return Optional.empty();
        }
        Set<BinaryRow> partitions = touched.stream().map(BucketId::partition).collect(Collectors.toSet());
        Predicate<BucketId> matters = schema.options().get(TableOptions.BUCKET) > 0
                ? touched::contains
                : bucket -> partitions.contains(bucket.partition());
        boolean isVoid = head.id() < basis.id();
        for (long id = basis.id() + 1; !isVoid && id <= head.id(); id++) {
            isVoid = dir.snapshots()
                    .get(id)
                    .map(snapshot -> changesRows(snapshot, dir, matters))
                    .orElse(true);
        }
        return isVoid
                ? Optional.of("Another writer changed %s after snapshot %s, where these rows began."
                        .formatted(dir.name(), basis.id()))
                : Optional.empty();
    }

    private static boolean changesRows(SnapshotFile snapshot, TableDir dir, Predicate<BucketId> matters) {
        return switch (snapshot.kind()) {
            case COMPACT, ANALYZE -> false;
            case OVERWRITE -> true;
            case APPEND ->
                dir.manifests().added(snapshot).stream().map(Edit.Entry::bucket).anyMatch(matters);
        };
    }
}
