package io.weir.store.internal.write;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.internal.key.BinaryRow;
import io.weir.store.internal.key.Projection;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.lookup.Probers;
import io.weir.store.internal.lsm.BucketFiles;
import io.weir.store.internal.lsm.EditDraft;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.meta.Version;
import io.weir.store.internal.meta.WindowLayout;
import io.weir.store.internal.route.Division;
import io.weir.store.internal.route.Finder;
import io.weir.store.internal.route.Router;
import io.weir.store.internal.route.Routes;
import io.weir.store.internal.work.SideBySide;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** A table's uncommitted rows, in their buckets. One thread only. */
final class Buffers implements AutoCloseable {
    /** Rows are routed this many at a time, with the budget checked in between. */
    private static final int SLICE_ROWS = Records.STEP_ROWS / 2;
    /** So few that no flush makes {@link Probers} close the indexes of another. */
    private static final int FLUSHED_TOGETHER = Probers.MOST_BUCKETS / 4;

    private final TableDir dir;
    private final TableSchema schema;
    private final MemoryPool pool;
    private final Executor flushers;
    private final Router router;
    private final Probers probers;
    private final EditDraft draft;
    private final Outbox outbox;
    private final Projection key;
    private final RowKinds kinds;
    private final @Nullable WindowFilter window;
    private final Intake intake = new Intake();
    private final Map<BucketId, BucketWriter> buckets = new LinkedHashMap<>();
    private Division division = Division.whole();

    Buffers(TableDir dir, TableSchema schema, Resources resources, Probers probers) {
        this.dir = dir;
        this.schema = schema;
        this.pool = resources.pool().partFor(schema.options());
        this.flushers = resources.flushers();
        this.probers = probers;
        router = Router.forWriting(dir, schema);
        draft = new EditDraft(dir);
        outbox = new Outbox(dir, schema);
        window = WindowLayout.of(schema.schema(), schema.options())
                .map(layout -> new WindowFilter(
                        schema, layout, router, probers, bucket -> search(bucket, (keys, row, into) -> false)))
                .orElse(null);
        key = new Projection(schema.schema().fields(), schema.keyFields());
        kinds = new RowKinds(schema);
    }

    /** Says which slots the coming rows are applied to. There may be none yet. */
    void divide(Division current) {
        division = current;
        router.trim();
        router.recheck(current);
        if (window != null) {
            window.reset();
        }
    }

    /** Copies rows, and tells {@code slots} where they go. */
    void write(Batch rows, Version head, IntConsumer slots) {
        int from = 0;
        for (int row = 0; kinds.dropsAny() && row < rows.size(); row++) {
            if (kinds.drops(rows.kind(row))) {
                write(rows, from, row, head, slots);
                from = row + 1;
            }
        }
        write(rows, from, rows.size(), head, slots);
    }

    /** Searches a bucket's uncommitted records, and then {@code older}. */
    Finder.Search search(BucketId bucket, Finder.Search older) {
        return buckets.get(bucket) instanceof KeyedBucket keyed ? keyed.before(older) : older;
    }

    /** The owned buckets that were written to, if only with duplicates. */
    List<BucketId> touched() {
        return buckets.keySet().stream().filter(division::owns).toList();
    }

    /** The buckets to which a flush will add a sorted run. */
    List<BucketId> growing() {
        return buckets.entrySet().stream()
                .filter(entry ->
                        division.owns(entry.getKey()) && entry.getValue().addsRun())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Writes all rows to table files, which the caller now owns, or to the {@link #outbox}. */
    Edit flush(Version head) {
        List<BucketId> bySlot = new ArrayList<>(buckets.keySet());
        bySlot.sort(Comparator.comparingInt(division::slotOf).thenComparingInt(BucketId::bucket));
        for (int from = 0; from < bySlot.size(); from += FLUSHED_TOGETHER) {
            flush(bySlot.subList(from, Math.min(bySlot.size(), from + FLUSHED_TOGETHER)), head);
        }
        router.flush(draft::add);
        return draft.keep();
    }

    Division division() {
        return division;
    }

    Router router() {
        return router;
    }

    Outbox outbox() {
        return outbox;
    }

    long bytes() {
        return buckets.values().stream().mapToLong(BucketWriter::bytes).sum();
    }

    long duplicates() {
        return intake.duplicates;
    }

    /** Drops all rows. More may be written afterwards. */
    @Override
    public void close() {
        buckets.values().forEach(this::drop);
        buckets.clear();
        try (draft;
                outbox) {
            router.close();
        }
    }

    /** The outbox is one file, and takes its slots in order. A bucket that has spilled is large, and waits its turn too. */
    private void flush(List<BucketId> some, Version head) {
        List<BucketWriter> inOrder = new ArrayList<>();
        List<Runnable> tasks = new ArrayList<>();
        for (BucketId bucket : some) {
            BucketWriter writer = Objects.requireNonNull(buckets.get(bucket));
            if (writer instanceof KeyedBucket keyed && (!division.owns(bucket) || keyed.hasSpilled())) {
                inOrder.add(writer);
            } else {
                tasks.add(() -> writer.flush(head));
            }
        }
        if (!inOrder.isEmpty()) {
            tasks.add(0, () -> inOrder.forEach(writer -> writer.flush(head)));
        }

        SideBySide.run(flushers, tasks);
        some.forEach(bucket -> drop(Objects.requireNonNull(buckets.remove(bucket))));
    }

    private void write(Batch rows, int from, int to, Version head, IntConsumer slots) {
        if (window == null) {
            route(rows, from, to, head, slots);
            return;
        }
        int first = from;
        while (first < to) {
            int end = window.stretch(rows, first, to);
            Batch kept = window.judge(rows, first, end, head, division);
            intake.duplicates += end - first - kept.size();
            route(kept, 0, kept.size(), head, slots);
            first = end;
        }
    }

    /** Under a window, a key's rows must reach its owner in their order, whatever their partitions. */
    private BucketId bufferOf(BucketId bucket) {
        return window == null || division.owns(bucket)
                ? bucket
                : new BucketId(BinaryRow.EMPTY, division.slotOf(bucket));
    }

    private void route(Batch rows, int from, int to, Version head, IntConsumer slots) {
        BytesColumn keys = SortKeys.newColumn();
        for (int first = from; first < to; first += SLICE_ROWS) {
            Routes routes = router.assign(rows, first, Math.min(to, first + SLICE_ROWS), head);
            intake.duplicates += routes.duplicates();
            keys.clear();
            if (schema.keyed()) {
                SortKeys.append(key.of(routes.rows()), routes.from(), routes.to(), keys);
            }
            Slice slice = new Slice(routes.rows(), routes.from(), keys);
            for (Routes.Group group : routes.groups()) {
                BucketWriter writer = buckets.computeIfAbsent(bufferOf(group.bucket()), this::open);
                writer.write(slice, group, head);
                pool.account(writer);
                slots.accept(division.slotOf(group.bucket()));
            }
        }
    }

    private BucketWriter open(BucketId bucket) {
        BucketFiles files = new BucketFiles(dir, schema, bucket);
        if (!schema.keyed()) {
            return new AppendBucket(files, draft);
        }
        return new KeyedBucket(
                files,
                division.owns(bucket) ? new OwnBucket(files, probers, draft) : outbox.to(division.slotOf(bucket)),
                intake);
    }

    private void drop(BucketWriter writer) {
        pool.remove(writer);
        writer.close();
    }
}
