package io.weir.store.internal.write;

import io.weir.store.api.Inputs;
import io.weir.store.api.Offset;
import io.weir.store.api.Outcome;
import io.weir.store.api.Progress;
import io.weir.store.api.Sharing;
import io.weir.store.api.TableWriter;
import io.weir.store.api.WeirException;
import io.weir.store.api.WriterStatus;
import io.weir.store.data.Batch;
import io.weir.store.internal.commit.Change;
import io.weir.store.internal.commit.Committer;
import io.weir.store.internal.commit.Shuffle;
import io.weir.store.internal.inbox.Ownership;
import io.weir.store.internal.lookup.IndexFolder;
import io.weir.store.internal.lookup.Probers;
import io.weir.store.internal.lsm.BucketFiles;
import io.weir.store.internal.lsm.EditDraft;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.meta.Version;
import io.weir.store.internal.read.SortedRun;
import io.weir.store.internal.route.Finder;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The write path of one table: check, route and buffer rows; on commit make room, flush and publish. */
final class Pipeline implements TableWriter {
    private final TableDir dir;
    private final TableSchema schema;
    private final Resources resources;
    private final Committer committer;
    private final RowCheck rowCheck;
    private final RowKinds kinds;
    private final Probers probers;
    private final Probers rowProbers;
    private final Buffers buffers;
    private final Exchange exchange;
    private final Upkeep upkeep;

    /** The table as it was when the uncommitted rows began; null while there are none. */
    private @Nullable Version basis;

    private @Nullable Attempt inDoubt;
    private @Nullable String endedBy;

    /** A commit that is ready to publish, and the buckets that it wrote to. */
    private record Attempt(Change change, List<BucketId> touched) {}

    Pipeline(
            TableDir dir, TableSchema schema, @Nullable Progress from, @Nullable Sharing sharing, Resources resources) {
        this.dir = dir;
        this.schema = schema;
        this.resources = resources;
        committer = new Committer(dir, schema, from);
        rowCheck = new RowCheck(dir.name(), schema);
        kinds = new RowKinds(schema);
        IndexFolder.Content content = BucketFiles.indexContent(schema).orElse(IndexFolder.Content.ROWS);
        probers = new Probers(dir, schema, content, resources.executor());
        rowProbers = content == IndexFolder.Content.ROWS
                ? probers
                : new Probers(dir, schema, IndexFolder.Content.ROWS, resources.executor());
        Supplier<Buffers> newBuffers = () -> new Buffers(dir, schema, resources, probers);
        buffers = newBuffers.get();
        Ownership ownership = from == null || sharing == null ? null : new Ownership(from.source(), sharing);
        exchange = new Exchange(dir, schema, committer, buffers, newBuffers, ownership);
        upkeep = new Upkeep(dir, schema, committer, resources.executor(), probers, Role.WRITER);
    }

    @Override
    public void write(Batch rows) {
        requireSettled();
        rowCheck.check(rows, 0, rows.size());
        guarded(() -> {
            begin();
            exchange.write(kinds.resolve(rows));
        });
    }

    @Override
    public void find(Batch keys, Batch into, BitSet found) {
        requireSettled();
        Finder finder = new Finder(dir, schema, buffers.router());
        finder.check(keys, into);
        guarded(() -> {
            begin();
            Version head = committer.head();
            finder.find(
                    keys,
                    into,
                    found,
                    head,
                    bucket -> exchange.search(bucket, finder.in(rowProbers.of(bucket, head.files(bucket)))));
        });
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
    public void expect(Inputs inputs) {
        committer.expect(inputs);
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
        guarded(probers::awaitIndexes);
    }

    @Override
    public WriterStatus status() {
        // A table may have very many buckets, and few have enough files to be worth counting.
        int runs = committer
                .head()
                .filesByBucket()
                .reduce(
                        0,
                        (most, files) -> files.size() > most ? Math.max(most, SortedRun.count(files)) : most,
                        Math::max);
        List<Probers> all = Stream.of(probers, rowProbers).distinct().toList();
        return new Status(
                Status.Inbox.of(committer.slots(), committer.progress(), exchange.ownInboxDepth()),
                exchange.isOutdated(),
                committer.shortestInterval(),
                schema.keyed() ? runs : 0,
                buffers.bytes(),
                new Status.Counts(
                        buffers.duplicates(),
                        all.stream().mapToLong(Probers::hits).sum(),
                        all.stream().mapToLong(Probers::misses).sum()));
    }

    /** Applies what is staged, and compacts every bucket as far as it goes. */
    Optional<Outcome> compactFully() {
        Optional<Outcome> drained =
                committer.slots().inbox().isEmpty() ? Optional.empty() : Optional.of(commit(Map.of()));
        return drained.filter(outcome -> !(outcome instanceof Outcome.Committed))
                .or(() -> upkeep.compactFully(committer.head().buckets()))
                .or(() -> drained);
    }

    @Override
    public void close() {
        endedBy = "it is closed";
        resources.onClose().accept(this);
        try (probers;
                rowProbers;
                upkeep;
                exchange) {
            buffers.close();
        }
    }

    private Outcome conclude(Map<String, Offset> reached, boolean truncates) {
        requireOpen();
        committer.checkOffsets(reached);
        Attempt repeated = inDoubt;
        if (repeated != null
                && (truncates != repeated.change.truncates() || !reached.equals(repeated.change.reached()))) {
            requireSettled();
        }
        Outcome outcome =
                guarded(() -> repeated != null ? publish(repeated) : truncates ? clear(reached) : flush(reached));
        endedBy = outcome instanceof Outcome.Rejected ? "a commit was rejected" : null;
        return outcome;
    }

    private Outcome flush(Map<String, Offset> reached) {
        Version start = basis;
        if (start == null) {
            start = begin();
        } else if (exchange.isShared() && !upkeep.isInDoubt()) {
            committer.refresh();
            exchange.catchUp();
        }
        List<BucketId> touched = buffers.touched();
        Set<BucketId> needRoom = new LinkedHashSet<>(buffers.growing());
        // A row that was dropped as the duplicate of one in level 0 shows only once that is folded.
        touched.stream().filter(upkeep::waitsInLevelZero).forEach(needRoom::add);
        if (upkeep.makeRoom(needRoom).orElse(null) instanceof Outcome.Unknown unknown) {
            return unknown;
        }
        Edit edit = buffers.flush(committer.head());
        Shuffle shuffle = exchange.seal(committer.progress(), reached.keySet());
        return publish(new Attempt(Change.append(start, edit, shuffle, reached), touched));
    }

    private Outcome clear(Map<String, Offset> reached) {
        if (upkeep.makeRoom(List.of()).orElse(null) instanceof Outcome.Unknown unknown) {
            return unknown;
        }
        upkeep.close();
        buffers.close();
        return publish(new Attempt(Change.truncate(reached), List.of()));
    }

    private Outcome publish(Attempt attempt) {
        boolean mayHaveLanded = inDoubt != null;
        Outcome outcome = committer.commit(attempt.change);
        inDoubt = outcome instanceof Outcome.Unknown ? attempt : null;
        if (outcome instanceof Outcome.Committed) {
            basis = null;
            exchange.close();
            buffers.router().committed(attempt.change.edit(), committer.head());
            trimIndexes();
            upkeep.afterCommit(attempt.touched, attempt.change.edit(), buffers.division()::owns);
        } else if (outcome instanceof Outcome.Rejected && !mayHaveLanded) {
            EditDraft.discard(
                    dir, attempt.change.edit(), attempt.change.shuffle().staged());
        }
        return outcome;
    }

    /** The first use after a commit catches up with other writers. */
    private Version begin() {
        Version start = basis;
        if (start == null) {
            start = upkeep.isInDoubt() ? committer.head() : committer.refresh();
            basis = start;
            exchange.begin();
        }
        return start;
    }

    private void trimIndexes() {
        Stream.of(probers, rowProbers).distinct().forEach(some -> some.trim(committer.head()));
    }

    private void guarded(Runnable work) {
        guarded(() -> {
            work.run();
            return this;
        });
    }

    /** Work that fails half way leaves some rows in and some out, so nothing may be committed after it. */
    private <T> T guarded(Supplier<T> work) {
        endedBy = "an earlier call has failed";
        try {
            T result = work.get();
            endedBy = null;
            return result;
        } catch (WeirException e) {
            boolean metWiderFile = e.kind() == WeirException.Kind.UNSUPPORTED && exchange.isOutdated();
            throw metWiderFile || (e.kind() == WeirException.Kind.CORRUPT && isOvertaken()) ? overtaken(e) : e;
        }
    }

    /** Whether others have replaced files that this writer reads. They may have expired them too, which is no damage. */
    private boolean isOvertaken() {
        Version used = committer.head();
        // Publishing a compaction moves the head past others' commits, while keys stay routed as they were.
        Version routed = basis == null ? used : basis;
        Version latest = committer.refresh();
        return exchange.isOvertakenBy(committer.slots())
                || !latest.hashIndexes()
                        .values()
                        .containsAll(routed.hashIndexes().values())
                || !latest.hasFilesOf(used);
    }

    private WeirException overtaken(WeirException cause) {
        return new WeirException(
                WeirException.Kind.UNAVAILABLE,
                "Cannot go on writing %s: other writers have moved on, and a file that this one needs may have expired or have a newer schema. Open a new writer. %s"
                        .formatted(dir.name(), cause.getMessage()),
                cause);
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
