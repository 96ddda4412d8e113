package io.weir.store.internal.write;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.internal.key.Projection;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.lookup.Probers;
import io.weir.store.internal.lsm.BucketFiles;
import io.weir.store.internal.lsm.Draft;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.meta.Version;
import io.weir.store.internal.option.TableOptions;
import io.weir.store.internal.route.Finder;
import io.weir.store.internal.route.Router;
import io.weir.store.internal.route.Routes;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table's uncommitted rows, in their buckets. One thread only. */
final class Staging implements AutoCloseable {
    /** Rows are routed this many at a time, with the budget checked in between. */
    private static final int SLICE_ROWS = Records.STEP_ROWS / 2;

    private final TableDir dir;
    private final TableSchema schema;
    private final MemoryPool pool;
    private final Router router;
    private final Probers probers;
    private final Draft draft;
    private final Projection key;
    private final Map<BucketId, BucketWriter> buckets = new LinkedHashMap<>();

    Staging(TableDir dir, TableSchema schema, MemoryPool pool, Router router, Probers probers) {
        this.dir = dir;
        this.schema = schema;
        this.pool = pool;
        this.router = router;
        this.probers = probers;
        this.draft = new Draft(dir);
        this.key = new Projection(schema.schema().fields(), schema.keyFields());
    }

    void write(Batch rows, Version head) {
        if (!schema.options().get(TableOptions.IGNORE_DELETE)) {
            write(rows, 0, rows.size(), head);
            return;
        }
        int from = 0;
        for (int row = 0; row <= rows.size(); row++) {
            if (row == rows.size() || rows.kind(row).retracts()) {
                write(rows, from, row, head);
                from = row + 1;
            }
        }
    }

    /** Searches a bucket's uncommitted records, and then {@code committed}. */
    Finder.Search search(BucketId bucket, Finder.Search committed) {
        return buckets.get(bucket) instanceof KeyedBucket keyed ? keyed.before(committed) : committed;
    }

    /** The buckets that were written to, if only with duplicates. */
    Set<BucketId> touched() {
        return new LinkedHashSet<>(buckets.keySet());
    }

    /** The buckets to which a flush will add a sorted run. */
    List<BucketId> growing() {
        return buckets.entrySet().stream()
                .filter(entry -> entry.getValue().addsRun())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Writes all rows to table files, which the caller now owns, and starts afresh. */
    Edit flush(Version head) {
        Iterator<BucketWriter> writers = buckets.values().iterator();
        while (writers.hasNext()) {
            BucketWriter writer = writers.next();
            writer.flush(head);
            drop(writer);
            writers.remove();
        }
        router.flush(draft::add);
        return draft.keep();
    }

    /** Drops all rows. More may be written afterwards. */
    @Override
    public void close() {
        buckets.values().forEach(this::drop);
        buckets.clear();
        router.close();
        draft.close();
    }

    private void write(Batch rows, int from, int to, Version head) {
        BytesColumn keys = SortKeys.newColumn();
        for (int first = from; first < to; first += SLICE_ROWS) {
            int end = Math.min(to, first + SLICE_ROWS);
            keys.clear();
            if (schema.keyed()) {
                SortKeys.append(key.of(rows), first, end, keys);
            }
            Slice slice = new Slice(rows, first, keys);
            for (Routes.Group group : router.assign(rows, first, end, head).groups()) {
                BucketWriter writer = buckets.computeIfAbsent(group.bucket(), this::open);
                writer.write(slice, group, head);
                pool.account(writer);
            }
        }
    }

    private BucketWriter open(BucketId bucket) {
        BucketFiles files = new BucketFiles(dir, schema, bucket);
        return schema.keyed() ? new KeyedBucket(files, probers, draft) : new AppendBucket(files, draft);
    }

    private void drop(BucketWriter writer) {
        pool.remove(writer);
        writer.close();
    }
}
