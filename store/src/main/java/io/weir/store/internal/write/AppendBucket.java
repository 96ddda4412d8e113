package io.weir.store.internal.write;

import io.weir.store.data.Batch;
import io.weir.store.internal.lsm.AppendWriter;
import io.weir.store.internal.lsm.BucketFiles;
import io.weir.store.internal.lsm.EditDraft;
import io.weir.store.internal.merge.Selection;
import io.weir.store.internal.meta.Version;
import io.weir.store.internal.route.Routes;
import org.jspecify.annotations.Nullable;

/** Encodes an append table's rows as they come: there is nothing to sort or fold. */
final class AppendBucket implements BucketWriter {
    private final AppendWriter writer;
    private @Nullable RuntimeException releaseFailure;

    AppendBucket(BucketFiles files, EditDraft draft) {
        writer = new AppendWriter(files, false, draft);
    }

    @Override
    public void write(Slice slice, Routes.Group group, Version head) {
        requireWhole();
        append(slice, group);
        if (writer.isFull()) {
            writer.endFile();
        }
    }

    private void append(Slice slice, Routes.Group group) {
        int first = group.row(0);
        if (group.row(group.size() - 1) - first + 1 == group.size()) {
            writer.write(slice.rows(), first, first + group.size());
            return;
        }
        Selection selection = new Selection(slice.rows());
        for (int i = 0; i < group.size(); i++) {
            selection.add(0, group.row(i));
        }
        Batch own = new Batch(slice.rows().fields());
        selection.copyRows(own);
        writer.write(own, 0, own.size());
    }

    @Override
    public boolean addsRun() {
        return false;
    }

    @Override
    public void flush(Version head) {
        requireWhole();
        writer.endFile();
    }

    @Override
    public long bytes() {
        return writer.bufferedBytes();
    }

    @Override
    public void release() {
        try {
            writer.endFile();
        } catch (RuntimeException e) {
            // The release may be on behalf of another table, whose writer alone sees this exception.
            releaseFailure = e;
            writer.close();
            throw e;
        }
    }

    @Override
    public void close() {
        writer.close();
    }

    private void requireWhole() {
        if (releaseFailure != null) {
            throw releaseFailure;
        }
    }
}
