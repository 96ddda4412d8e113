package io.weir.store.internal.write;

import io.weir.store.api.Outcome;
import io.weir.store.api.SortOrder;
import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import io.weir.store.internal.commit.Committer;
import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.lsm.AppendWriter;
import io.weir.store.internal.lsm.BucketFiles;
import io.weir.store.internal.lsm.EditDraft;
import io.weir.store.internal.lsm.OrderKeys;
import io.weir.store.internal.lsm.RowOrder;
import io.weir.store.internal.lsm.ZOrderKeys;
import io.weir.store.internal.merge.Keep;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.Partitions;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.option.CompactionOptions;
import io.weir.store.internal.option.Options;
import io.weir.store.internal.route.Routes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Rewrites the partitions of an append table in sorted order, through a buffer that spills. One thread only. */
public final class SortCompaction {
    private static final long USUAL_MEMORY = 64L << 20;

    private final TableDir dir;
    private final TableSchema schema;
    private final SortOrder order;
    private final List<String> columns;
    private final long memory;

    public SortCompaction(TableDir dir, TableSchema schema, SortOrder order, List<String> columns) {
        this.dir = dir;
        this.schema = schema;
        this.order = order;
        this.columns = List.copyOf(columns);
        Options options = schema.options();
        memory = options.isSet(CompactionOptions.WRITE_BUFFER_SIZE)
                ? options.get(CompactionOptions.WRITE_BUFFER_SIZE)
                : USUAL_MEMORY;
        check();
    }

    /** Does what {@link io.weir.store.api.Maintenance#sort} says. */
    public Optional<Outcome> run(Predicate<String> chosen) {
        Committer committer = new Committer(dir, schema, null);
        Partitions partitions = new Partitions(schema);
        Outcome last = null;
        for (BucketId bucket : committer.head().buckets()) {
            List<DataFile> inputs = chosen.test(partitions.folder(bucket.partition()))
                    ? committer.refresh().files(bucket)
                    : List.of();
            if (!inputs.isEmpty()) {
                last = publish(committer, rewrite(new BucketFiles(dir, schema, bucket).covering(inputs), inputs));
                if (!(last instanceof Outcome.Committed)) {
                    break;
                }
            }
        }
        return Optional.ofNullable(last);
    }

    private void check() {
        if (schema.keyed() || schema.isQueue()) {
            throw invalid(
                    schema.keyed()
                            ? "its files are sorted by its primary key. Use a full compaction"
                            : "its buckets keep the order of arrival. Copy it to a table without buckets");
        }
        Schema declared = schema.schema();
        boolean areUsable = columns.stream()
                .allMatch(name -> declared.indexOf(name) >= 0
                        && !declared.field(name).type().isNested());
        if (!areUsable || columns.isEmpty() || Set.copyOf(columns).size() < columns.size()) {
            throw invalid("%s are no columns to sort by. Name one or more scalar columns, each once, from %s"
                    .formatted(columns, declared.names()));
        }
    }

    private Outcome publish(Committer committer, Edit edit) {
        Outcome outcome = committer.compact(edit);
        if (outcome instanceof Outcome.Rejected) {
            EditDraft.discard(dir, edit, null);
        }
        return outcome;
    }

    private Edit rewrite(BucketFiles files, List<DataFile> inputs) {
        List<Field> fields = files.schema().schema().fields();
        try (EditDraft draft = new EditDraft(dir);
                Spills spills = new Spills(files.schema(), Keep.ALL, dir.env().cacheDir());
                Run sorted = sort(files, inputs, spills);
                AppendWriter writer = new AppendWriter(files, true, draft)) {
            draft.add(Edit.of(files.bucket(), inputs, List.of(), List.of()));
            sorted.forEach(fields, records -> {
                writer.write(records.rows(), 0, records.size());
                if (writer.isFull()) {
                    writer.endFile();
                }
            });
            writer.endFile();
            return draft.keep();
        }
    }

    private Run sort(BucketFiles files, List<DataFile> inputs, Spills spills) {
        List<Field> fields = files.schema().schema().fields();
        RowOrder rowOrder = rowOrder(files, inputs);
        Intake intake = new Intake();
        Buffer buffer = new Buffer(files.schema(), intake);
        Slice slice = new Slice(new Batch(fields), 0, SortKeys.newColumn());
        try (Cursor rows = files.reader().concatenate(inputs, fields)) {
            while (rows.next(slice.rows())) {
                slice.keys().clear();
                rowOrder.append(slice.rows(), slice.keys());
                buffer.add(
                        slice, Routes.Group.whole(files.bucket(), slice.rows().size()));
                if (buffer.bytes() > memory || buffer.isAtCapacity()) {
                    spills.add(buffer);
                    buffer.discard();
                    buffer = new Buffer(files.schema(), intake);
                }
            }
        }
        return spills.mergeWith(buffer, Keep.ALL, 0);
    }

    private RowOrder rowOrder(BucketFiles files, List<DataFile> inputs) {
        List<Field> by = files.schema().schema().select(columns);
        if (order == SortOrder.ORDER || by.size() == 1) {
            return new OrderKeys(by);
        }
        try (Cursor rows = files.reader().concatenate(inputs, by)) {
            return new ZOrderKeys(
                    by, rows, inputs.stream().mapToLong(DataFile::rows).sum());
        }
    }

    private WeirException invalid(String causeAndRemedy) {
        return new WeirException(
                WeirException.Kind.INVALID, "Cannot sort %s: %s.".formatted(dir.name(), causeAndRemedy));
    }
}
