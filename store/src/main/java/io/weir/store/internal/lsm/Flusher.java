package io.weir.store.internal.lsm;

import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.lookup.Probers;
import io.weir.store.internal.merge.Keep;
import io.weir.store.internal.merge.Merging;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.option.ChangelogProducer;
import io.weir.store.internal.option.MergeOptions;
import io.weir.store.internal.read.SortedRun;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Adds one run to a bucket, with the changelog that the table's producer asks for.
 *
 * <p>A table that needs lookup gets the run straight above level 0, complete with its changelog. Paimon writes level 0
 * first, and then rewrites it.
 */
public final class Flusher {
    private final BucketFiles files;
    private final List<DataFile> live;
    private final Probers probers;
    private final EditDraft draft;
    private final ChangelogProducer producer;
    private final Merging merging;
    private final int level;

    /** Buffered records, which can be read more than once. */
    @FunctionalInterface
    public interface Source {
        /** The records in key order, all under the given sequence number. NEWEST folds each key's to one. */
        Run open(Keep keep, long sequence);
    }

    /** The bucket must have a free level, if its table needs lookup. */
    public Flusher(BucketFiles files, List<DataFile> live, Probers probers, EditDraft draft) {
        this(files, live, probers, draft, Levels.skipsZero(files.schema()) ? Levels.free(files.schema(), live) : 0);
    }

    private Flusher(BucketFiles files, List<DataFile> live, Probers probers, EditDraft draft, int level) {
        this.files = files;
        this.live = live;
        this.probers = probers;
        this.draft = draft;
        producer = files.schema().options().get(MergeOptions.CHANGELOG_PRODUCER);
        merging = files.schema().merging();
        this.level = level;
    }

    /** Writes buffered records. Those of a first-row table must all have new keys. */
    public void flush(Source source) {
        if (merging.mayOverflow() || (level > 0 && (comparesRows() || merging.usesOlderRecords()))) {
            coveringStoredRows(flusher -> flusher.writeRun(converted(source, flusher.files)));
        } else {
            writeRun(source);
        }
    }

    /** Looks up and lifts what waits in level 0 of a table that needs lookup. The bucket must have a free level. */
    public void foldLevelZero() {
        new Flusher(files, live, probers, draft, Levels.free(files.schema(), live)).coveringStoredRows(Flusher::fold);
    }

    /** Work that copies stored rows takes their schema if it is newer, or it would drop the values of new columns. */
    private void coveringStoredRows(Consumer<Flusher> work) {
        BucketFiles covering = files.covering(live);
        if (covering.equals(files)) {
            work.accept(this);
            return;
        }
        try (Probers newer = probers.under(covering.schema())) {
            work.accept(new Flusher(covering, live, newer, draft, level));
        }
    }

    private Source converted(Source source, BucketFiles target) {
        return target.equals(files)
                ? source
                : (keep, sequence) -> new ConvertedRun(source.open(keep, sequence), files.fields(), target.fields());
    }

    private void writeRun(Source source) {
        // A run holds each key once, so one number orders all its records against other runs'.
        long sequence = live.stream()
                .mapToLong(file -> file.sequences().max() + 1)
                .max()
                .orElse(0);
        if (level == 0 && merging.mayOverflow()) {
            tryTotals(source.open(Keep.NEWEST, sequence));
        }
        if (producer == ChangelogProducer.INPUT) {
            writeWithInput(source, sequence);
        } else {
            writeResults(results(source, sequence));
        }
    }

    private Run results(Source source, long sequence) {
        return source.open(merging.foldsEachRecord() ? Keep.ALL : Keep.NEWEST, sequence);
    }

    private void writeResults(Run results) {
        try (results) {
            write(level > 0 ? unexpired(results) : results, live, false);
        }
    }

    /** An overflow has to fail the commit that brings it. Once stored, it would fail every read and compaction. */
    private void tryTotals(Run increments) {
        try (increments) {
            Run totals = new Totals(increments, files.schema(), probers.of(files.bucket(), live), false);
            totals.forEach(files.fields(), discarded -> {});
        }
    }

    private void fold() {
        Map<Boolean, List<DataFile>> waiting =
                live.stream().collect(Collectors.partitioningBy(file -> file.level() == 0));
        List<DataFile> unmerged = waiting.getOrDefault(true, List.of());
        List<DataFile> merged = waiting.getOrDefault(false, List.of());
        List<SortedRun> runs = SortedRun.of(unmerged, files.schema().keyFields());
        draft.remove(files.bucket(), unmerged);
        try (Run run = merging.usesOlderRecords()
                ? files.reader().interleave(runs, files.fields(), this::unexpired)
                : files.reader().merge(runs, files.fields(), false, this::unexpired)) {
            write(
                    merging.keepsFirst()
                            ? new UnseenKeys(run, files.fields(), probers.of(files.bucket(), merged))
                            : run,
                    merged,
                    true);
        }
    }

    private boolean comparesRows() {
        return producer == ChangelogProducer.LOOKUP && !merging.keepsFirst();
    }

    private void write(Run records, List<DataFile> older, boolean compacted) {
        Run run = level > 0 && merging.usesOlderRecords()
                ? new Totals(records, files.schema(), probers.of(files.bucket(), older), older.isEmpty())
                : records;
        if (level == 0 || !comparesRows()) {
            writeData(run, older, compacted);
            return;
        }
        try (KeyedFileWriter changelog = new KeyedFileWriter(files, BucketFiles.CHANGELOG, level)) {
            writeData(
                    new LookupChangelog(run, files.schema(), probers.of(files.bucket(), older), changelog),
                    older,
                    compacted);
            addChangelog(changelog);
        }
    }

    private void writeData(Run run, List<DataFile> older, boolean compacted) {
        try (RunWriter data = new RunWriter(files, level, compacted, this::addData)) {
            if (level == 0 || !files.schema().hasDeletionVectors()) {
                data.writeAll(run);
                return;
            }
            boolean isStreamed = !compacted && producer == ChangelogProducer.NONE;
            try (MarkReplaced marking = new MarkReplaced(run, files, probers.of(files.bucket(), older), isStreamed)) {
                data.writeAll(marking);
                marking.finish(
                        older,
                        live.stream()
                                .filter(file -> compacted && file.level() == 0)
                                .toList(),
                        draft);
            }
        }
    }

    private Run unexpired(Run run) {
        return new RecordExpiry(files.dir(), files.schema()).filter(run, files.fields());
    }

    /** Where a key's last record is its result, one reading of the source serves both files. */
    private void writeWithInput(Source source, long sequence) {
        try (Run all = source.open(Keep.ALL, sequence);
                KeyedFileWriter changelog = new KeyedFileWriter(files, BucketFiles.CHANGELOG, level)) {
            if (merging.usesOlderRecords()) {
                all.forEach(files.fields(), changelog::write);
                writeResults(results(source, sequence));
            } else {
                writeResults(new InputChangelog(all, files.fields(), changelog));
            }
            addChangelog(changelog);
        }
    }

    private void addData(DataFile file) {
        draft.addData(files.bucket(), file);
        if (level > 0 && merging.keepsFirst() && producer == ChangelogProducer.LOOKUP) {
            draft.addChangelog(files.bucket(), files.copyAsChangelog(file));
        }
    }

    private void addChangelog(KeyedFileWriter changelog) {
        if (!changelog.isEmpty()) {
            draft.addChangelog(files.bucket(), changelog.finish(false));
        }
    }
}
