package io.weir.store.internal.write;

import io.weir.store.data.RowKind;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.lookup.Hit;
import io.weir.store.internal.lookup.Prober;
import io.weir.store.internal.lookup.Probers;
import io.weir.store.internal.lsm.BucketFiles;
import io.weir.store.internal.lsm.Draft;
import io.weir.store.internal.lsm.Flusher;
import io.weir.store.internal.merge.Keep;
import io.weir.store.internal.meta.Version;
import io.weir.store.internal.option.ChangelogProducer;
import io.weir.store.internal.option.MergeEngine;
import io.weir.store.internal.option.Options;
import io.weir.store.internal.option.TableOptions;
import io.weir.store.internal.route.Finder;
import io.weir.store.internal.route.Routes;

/** Buffers a keyed bucket's rows, and spills them when told. However many there are, they become one run. */
final class KeyedBucket implements BucketWriter {
    private final BucketFiles files;
    private final Probers probers;
    private final Draft draft;
    private final boolean isFirstRow;
    private final Spills spills;
    private final Hit hit = new Hit();
    private Buffer buffer;

    KeyedBucket(BucketFiles files, Probers probers, Draft draft) {
        this.files = files;
        this.probers = probers;
        this.draft = draft;
        Options options = files.schema().options();
        isFirstRow = options.get(TableOptions.MERGE_ENGINE) == MergeEngine.FIRST_ROW;
        Keep keep = options.get(TableOptions.CHANGELOG_PRODUCER) == ChangelogProducer.INPUT ? Keep.ALL : Keep.NEWEST;
        spills = new Spills(
                files.schema().schema().fields(), keep, files.dir().env().cacheDir());
        buffer = new Buffer(files.schema().schema().fields());
    }

    @Override
    public void write(Slice slice, Routes.Group group, Version head) {
        buffer.add(slice, group, isFirstRow ? seenIn(head) : null);
        if (buffer.isAtCapacity()) {
            release();
        }
    }

    /** Searches the uncommitted records, and then {@code committed}. */
    Finder.Search before(Finder.Search committed) {
        return (keys, row, into) -> {
            long hash = SortKeys.hash(keys, row);
            if (buffer.find(keys, row, hash, into)) {
                boolean isLive = !into.kind(into.size() - 1).retracts();
                into.truncate(isLive ? into.size() : into.size() - 1);
                return isLive;
            }
            if (!spills.find(keys, row, hash, hit)) {
                return committed.find(keys, row, into);
            }
            if (hit.isLive()) {
                hit.appendTo(into, RowKind.INSERT);
            }
            return hit.isLive();
        };
    }

    @Override
    public boolean addsRun() {
        return !buffer.isEmpty() || !spills.isEmpty();
    }

    @Override
    public void flush(Version head) {
        if (addsRun()) {
            new Flusher(files, head.files(files.bucket()), probers, draft)
                    .flush((keep, sequence) -> spills.mergeWith(buffer, keep, sequence));
        }
    }

    @Override
    public long bytes() {
        return buffer.bytes();
    }

    @Override
    public void release() {
        if (!buffer.isEmpty()) {
            spills.add(buffer);
        }
        buffer = new Buffer(files.schema().schema().fields());
    }

    @Override
    public void close() {
        spills.close();
    }

    private Buffer.Seen seenIn(Version head) {
        Prober stored = probers.of(files.bucket(), head.files(files.bucket()));
        return (keys, row, hash) -> spills.find(keys, row, hash, hit) || stored.find(keys, row, hash, hit);
    }
}
