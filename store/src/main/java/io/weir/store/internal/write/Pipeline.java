package io.weir.store.internal.write;

import io.weir.store.api.Offset;
import io.weir.store.api.Outcome;
import io.weir.store.api.Progress;
import io.weir.store.api.TableWriter;
import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import io.weir.store.internal.commit.Committer;
import io.weir.store.internal.lookup.IndexFolder;
import io.weir.store.internal.lookup.Probers;
import io.weir.store.internal.lsm.BucketFiles;
import io.weir.store.internal.lsm.Draft;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.meta.Version;
import io.weir.store.internal.route.Finder;
import io.weir.store.internal.route.Router;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The write path of one table: check, route and buffer rows; on commit make room, flush and publish. */
final class Pipeline implements TableWriter {
    private final TableDir dir;
    private final TableSchema schema;
    private final Committer committer;
    private final RowCheck rowCheck;
    private final Router router;
    private final Probers probers;
    private final Probers rowProbers;
    private final Staging staging;
    private final Upkeep upkeep;
    private final boolean hasSource;
    private final Consumer<Pipeline> onClose;

    /** The table as it was when the uncommitted rows began; null while there are none. */
    private @Nullable Version basis;

    private @Nullable Attempt inDoubt;
    private @Nullable String endedBy;

    /** A commit that is ready to publish. A truncation has no edit. */
    private record Attempt(@Nullable Edit edit, Map<String, Offset> reached, Set<BucketId> touched) {}

    Pipeline(
            TableDir dir,
            TableSchema schema,
            @Nullable Progress from,
            MemoryPool pool,
            Executor executor,
            Consumer<Pipeline> onClose) {
        schema.checkWritable();
        this.dir = dir;
        this.schema = schema;
        this.onClose = onClose;
        hasSource = from != null;
        committer = new Committer(dir, schema, from);
        rowCheck = new RowCheck(dir.name(), schema);
        router = new Router(dir, schema);
        IndexFolder.Content content = BucketFiles.indexContent(schema).orElse(IndexFolder.Content.ROWS);
        probers = new Probers(dir, schema, content);
        rowProbers = content == IndexFolder.Content.ROWS ? probers : new Probers(dir, schema, IndexFolder.Content.ROWS);
        staging = new Staging(dir, schema, pool, router, probers);
        upkeep = new Upkeep(dir, schema, committer, executor, probers);
    }

    @Override
    public void write(Batch rows) {
        requireSettled();
        rowCheck.check(rows, 0, rows.size());
        guarded(() -> staging.write(rows, begin()));
    }

    @Override
    public void find(Batch keys, Batch into, BitSet found) {
        requireSettled();
        Finder finder = new Finder(dir, schema, router);
        Version head = begin();
        finder.find(
                keys,
                into,
                found,
                head,
                bucket -> staging.search(bucket, finder.in(rowProbers.of(bucket, head.files(bucket)))));
    }

    @Override
    public Outcome commit(Map<String, Offset> reached) {
        return conclude(reached, false);
    }

    @Override
    public Outcome truncate(Map<String, Offset> reached) {
        return conclude(reached, true);
    }

    @Override
    public void upkeep() {
        requireOpen();
        if (inDoubt == null) {
            guarded(upkeep::step);
            trimIndexes();
        }
    }

    @Override
    public void awaitUpkeep() {
        requireSettled();
        guarded(upkeep::finish);
        trimIndexes();
    }

    Optional<Outcome> compactFully() {
        committer.refresh();
        return upkeep.compactFully();
    }

    @Override
    public void close() {
        endedBy = "it is closed";
        onClose.accept(this);
        try (probers;
                rowProbers;
                upkeep) {
            staging.close();
        }
    }

    private Outcome conclude(Map<String, Offset> reached, boolean truncates) {
        requireOpen();
        if (!hasSource && !reached.isEmpty()) {
            throw invalid("it was opened without a Progress, so it commits no offsets. Open it with one");
        }
        Attempt repeated = inDoubt;
        if (repeated != null && (truncates != (repeated.edit == null) || !reached.equals(repeated.reached))) {
            requireSettled();
        }
        endedBy = "a commit has failed";
        Outcome outcome = repeated != null ? publish(repeated) : truncates ? clear(reached) : flush(reached);
        endedBy = outcome instanceof Outcome.Rejected ? "a commit was rejected" : null;
        return outcome;
    }

    private Outcome flush(Map<String, Offset> reached) {
        if (upkeep.makeRoom(staging.growing()).orElse(null) instanceof Outcome.Unknown unknown) {
            return unknown;
        }
        Set<BucketId> touched = staging.touched();
        Optional<String> conflict =
                basis == null ? Optional.empty() : Interference.since(basis, committer.head(), dir, schema, touched);
        if (conflict.isPresent()) {
            return new Outcome.Rejected(conflict.get());
        }
        return publish(new Attempt(staging.flush(committer.head()), Map.copyOf(reached), touched));
    }

    private Outcome clear(Map<String, Offset> reached) {
        if (upkeep.makeRoom(List.of()).orElse(null) instanceof Outcome.Unknown unknown) {
            return unknown;
        }
        upkeep.close();
        staging.close();
        return publish(new Attempt(null, Map.copyOf(reached), Set.of()));
    }

    private Outcome publish(Attempt attempt) {
        boolean mayHaveLanded = inDoubt != null;
        Edit edit = attempt.edit;
        Outcome outcome = edit == null ? committer.truncate(attempt.reached) : committer.append(edit, attempt.reached);
        inDoubt = outcome instanceof Outcome.Unknown ? attempt : null;
        if (outcome instanceof Outcome.Committed) {
            basis = null;
            router.trim();
            router.recheck();
            trimIndexes();
            upkeep.afterCommit(attempt.touched);
        } else if (outcome instanceof Outcome.Rejected && edit != null && !mayHaveLanded) {
            Draft.discard(dir, edit);
        }
        return outcome;
    }

    /** The version to read. The first use after a commit catches up with other writers. */
    private Version begin() {
        if (basis == null) {
            basis = upkeep.isInDoubt() ? committer.head() : committer.refresh();
        }
        return committer.head();
    }

    private void trimIndexes() {
        probers.trim(committer.head());
        if (rowProbers != probers) {
            rowProbers.trim(committer.head());
        }
    }

    /** Work that fails half way leaves some rows in and some out, so nothing may be committed after it. */
    private void guarded(Runnable work) {
        endedBy = "an earlier call has failed";
        work.run();
        endedBy = null;
    }

    private void requireOpen() {
        if (endedBy != null) {
            throw invalid(endedBy + ". Open a new one, from the table's progress");
        }
    }

    private void requireSettled() {
        requireOpen();
        if (inDoubt != null) {
            throw invalid("the outcome of its last commit is unknown. Repeat that call as it was, or close the writer");
        }
    }

    private WeirException invalid(String causeAndRemedy) {
        return new WeirException(
                WeirException.Kind.INVALID, "Cannot use this writer of %s: %s.".formatted(dir.name(), causeAndRemedy));
    }
}
