package io.weir.store.internal.route;

import io.weir.store.internal.file.IndexFile;
import io.weir.store.internal.key.BinaryRow;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.Version;
import io.weir.store.internal.option.Options;
import io.weir.store.internal.option.TableOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/** Keeps each known hash in its bucket, and fills one bucket after another with new ones. */
final class DynamicAssigner implements Assigner {
    private static final int MOST_BUCKETS = Short.MAX_VALUE;

    private final TableDir dir;
    private final BinaryRow partition;
    private final long targetRows;
    private final int mostBuckets;
    private final Map<BucketId, IndexFile> indexes;
    private final Map<Integer, HashIndexWriter> changed = new TreeMap<>();
    private final HashToBucket buckets;
    private int filling = -1;
    private long room;

    DynamicAssigner(TableDir dir, Options options, BinaryRow partition, Version version) {
        this.dir = dir;
        this.partition = partition;
        this.targetRows = options.get(TableOptions.DYNAMIC_TARGET_ROWS);
        int limit = options.get(TableOptions.DYNAMIC_MAX_BUCKETS);
        this.mostBuckets = limit > 0 ? Math.min(limit, MOST_BUCKETS) : MOST_BUCKETS;
        this.indexes = indexesIn(version);
        this.buckets = new HashToBucket(
                indexes.values().stream().mapToLong(IndexFile::hashes).sum(),
                dir.env().cacheDir());
        indexes.forEach((bucket, file) -> HashIndexWriter.read(dir, file, block -> {
            while (block.remaining() >= Integer.BYTES) {
                buckets.put(block.getInt(), bucket.bucket());
            }
        }));
    }

    @Override
    public int locate(int hash) {
        return buckets.get(hash);
    }

    @Override
    public int assign(int hash) {
        int bucket = buckets.get(hash);
        if (bucket == NONE) {
            bucket = bucketForNew(hash);
            buckets.put(hash, bucket);
            indexWriter(bucket).add(hash);
        }
        return bucket;
    }

    @Override
    public boolean isCurrent(Version version) {
        return indexes.equals(indexesIn(version));
    }

    @Override
    public Map<BucketId, IndexFile> flush() {
        Map<BucketId, IndexFile> written = new LinkedHashMap<>();
        changed.forEach((bucket, writer) -> written.put(new BucketId(partition, bucket), writer.finish()));
        changed.clear();
        indexes.putAll(written);
        return written;
    }

    @Override
    public void close() {
        changed.values().forEach(HashIndexWriter::close);
        buckets.close();
    }

    private int bucketForNew(int hash) {
        while (room <= 0 && filling + 1 < mostBuckets) {
            IndexFile index = indexes.get(new BucketId(partition, ++filling));
            room = targetRows - (index == null ? 0 : index.hashes());
        }
        return room-- > 0 ? filling : Math.floorMod(hash, mostBuckets);
    }

    private HashIndexWriter indexWriter(int bucket) {
        HashIndexWriter writer = changed.get(bucket);
        if (writer == null) {
            writer = new HashIndexWriter(dir, indexes.get(new BucketId(partition, bucket)));
            changed.put(bucket, writer);
        }
        return writer;
    }

    private Map<BucketId, IndexFile> indexesIn(Version version) {
        Map<BucketId, IndexFile> own = new LinkedHashMap<>();
        version.hashIndexes().forEach((bucket, file) -> {
            if (bucket.partition().equals(partition)) {
                own.put(bucket, file);
            }
        });
        return own;
    }
}
