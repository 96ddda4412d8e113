package io.weir.store.internal.table;

import io.weir.store.api.At;
import io.weir.store.api.KeyView;
import io.weir.store.api.WeirException;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.key.BinaryRow;
import io.weir.store.internal.key.BinaryRowCodec;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.lookup.Hit;
import io.weir.store.internal.lookup.IndexFolder;
import io.weir.store.internal.lookup.Prober;
import io.weir.store.internal.lookup.Probers;
import io.weir.store.internal.lsm.BucketFiles;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.meta.Version;
import io.weir.store.internal.option.BucketOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Probes the key indexes that the table's writer builds. */
final class TableKeyView implements KeyView {
    private final TableDir dir;
    private final TableSchema schema;
    private final IntPredicate buckets;
    private final boolean hasTimes;
    private final Probers probers;
    private final Hit hit = new Hit();
    private final Map<String, Map<Integer, Stored>> partitions = new HashMap<>();
    private final AtomicInteger builds = new AtomicInteger();
    private volatile @Nullable Version version;

    /** How many of the buckets in {@link #partitions} have their prober. Never more than stay valid. */
    private int inUse;

    private static final class Stored {
        final BucketId bucket;
        final List<DataFile> files;

        /** Spares a probe the clock and the lock of {@link Probers#of}. */
        @Nullable
        Prober prober;

        Stored(BucketId bucket, List<DataFile> files) {
            this.bucket = bucket;
            this.files = files;
        }
    }

    TableKeyView(TableDir dir, TableSchema schema, IntPredicate buckets, Executor builders) {
        List<Field> partitionedBy = schema.partitionFields();
        if (!schema.merging().keepsFirst()
                || schema.crossesPartitions()
                || partitionedBy.size() > 1
                || partitionedBy.stream().anyMatch(field -> field.type().kind() != DataType.Kind.VARCHAR)) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot view the keys of %s: that takes a first-row table whose only partition column, if any, is a STRING in its primary key."
                            .formatted(dir.name()));
        }
        this.dir = dir;
        this.schema = schema;
        this.buckets = buckets;
        IndexFolder.Content content = BucketFiles.indexContent(schema).orElseThrow();
        hasTimes = content == IndexFolder.Content.TIMES;
        probers = new Probers(dir, schema, content, build -> runCounted(build, builders));
    }

    @Override
    public long find(String partition, int bucket, BytesColumn keys, int row) {
        Map<Integer, Stored> inPartition = partitions.get(partition);
        if (inPartition == null) {
            inPartition = stored(partition, version);
            partitions.put(partition, inPartition);
        }
        Stored stored = inPartition.get(bucket);
        if (stored == null || !proberOf(stored).find(keys, row, SortKeys.hash(keys, row), hit)) {
            return ABSENT;
        }
        return hasTimes ? hit.time() : 0;
    }

    @Override
    public Runnable prefetch(Set<String> wanted) {
        Version known = version;
        Version next = known == null ? dir.version(At.LATEST) : dir.refresh(known);
        List<Stored> needed = wanted.stream()
                .flatMap(partition -> stored(partition, next).values().stream())
                .toList();
        for (Stored stored : needed) {
            if (known == null) {
                probers.prefetchEssentials(stored.bucket, stored.files);
            } else {
                probers.prefetch(stored.bucket, stored.files, known);
            }
        }
        return () -> {
            version = next;
            forgetPartitions();
            // That counts as a use, so a pause in the input lets none of these indexes expire.
            needed.forEach(stored -> probers.of(stored.bucket, stored.files).startIndexes());
            probers.trim(next);
        };
    }

    @Override
    public boolean isIndexing() {
        return builds.get() > 0;
    }

    @Override
    public long cacheMisses() {
        return probers.misses();
    }

    @Override
    public void close() {
        probers.close();
    }

    private void runCounted(Runnable build, Executor executor) {
        builds.incrementAndGet();
        executor.execute(() -> {
            try {
                build.run();
            } finally {
                builds.decrementAndGet();
            }
        });
    }

    private Prober proberOf(Stored stored) {
        if (stored.prober == null) {
            if (inUse == Probers.MOST_BUCKETS) {
                forgetPartitions();
            }
            stored.prober = probers.of(stored.bucket, stored.files);
            inUse++;
        }
        return stored.prober;
    }

    private void forgetPartitions() {
        partitions.clear();
        inUse = 0;
    }

    private Map<Integer, Stored> stored(String value, @Nullable Version in) {
        if (in == null) {
            return Map.of();
        }
        Column[] columns = Column.of(schema.partitionFields());
        Stream.of(columns).forEach(column -> column.appendObject(value));
        BinaryRow partition = BinaryRowCodec.of(schema.partitionFields()).encode(columns, 0);
        int declared = schema.options().get(BucketOptions.BUCKET);
        if (declared > 0 && in.totalBuckets(partition) > 0 && in.totalBuckets(partition) != declared) {
            throw new WeirException(
                    WeirException.Kind.UNSUPPORTED,
                    "Cannot find keys in %s: it has bucket=%s, but holds files written with bucket=%s. Finish rescaling it first."
                            .formatted(dir.name(), declared, in.totalBuckets(partition)));
        }
        return in.buckets().stream()
                .filter(bucket -> bucket.partition().equals(partition) && buckets.test(bucket.bucket()))
                .collect(Collectors.toMap(BucketId::bucket, bucket -> new Stored(bucket, in.files(bucket))));
    }
}
