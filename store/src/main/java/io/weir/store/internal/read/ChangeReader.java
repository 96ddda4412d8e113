package io.weir.store.internal.read;

import io.weir.store.api.ChangeStream;
import io.weir.store.api.Snapshot;
import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import io.weir.store.data.Field;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.SnapshotFile;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.option.ChangelogProducer;
import io.weir.store.internal.option.TableOptions;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads each snapshot's changelog files, or without a producer the data files that it added. */
public final class ChangeReader implements ChangeStream {
    private final TableDir dir;
    private final List<Field> fields;
    private final long last;
    private long next;
    private long current;
    private @Nullable Cursor rows;
    private boolean failed;

    public ChangeReader(TableDir dir, TableSchema schema, long from, long to) {
        if (from < 1) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot read the changes of %s from snapshot %s. Snapshots count from 1."
                            .formatted(dir.name(), from));
        }
        this.dir = dir;
        this.fields = schema.schema().fields();
        this.next = from;
        this.last = to;
    }

    @Override
    public boolean poll(Batch into) {
        Layouts.require(fields, into);
        while (!readOn(into)) {
            close();
            Optional<SnapshotFile> snapshot = next > last ? Optional.empty() : findNext();
            if (snapshot.isEmpty()) {
                into.clear();
                return false;
            }
            rows = open(snapshot.get());
            next++;
        }
        current = next - 1;
        return true;
    }

    @Override
    public long snapshotId() {
        return current;
    }

    @Override
    public void close() {
        if (rows != null) {
            rows.close();
            rows = null;
        }
    }

    /** A failure inside a file loses the position, and to go on would skip changes. */
    private boolean readOn(Batch into) {
        if (failed) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot continue the changes of %s after a failure. Read them again from snapshot %s."
                            .formatted(dir.name(), next - 1));
        }
        failed = true;
        boolean more = rows != null && rows.next(into);
        failed = false;
        return more;
    }

    private Optional<SnapshotFile> findNext() {
        Optional<SnapshotFile> snapshot = dir.snapshots().get(next);
        long earliest = snapshot.isPresent() ? next : dir.snapshots().earliestId();
        if (earliest > next) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot read the changes of %s: snapshot %s has expired. Start at snapshot %s or later, and raise snapshot.time-retained to keep more."
                            .formatted(dir.name(), next, earliest));
        }
        return snapshot;
    }

    private Cursor open(SnapshotFile snapshot) {
        TableSchema schema = dir.schemas().get(snapshot.schemaId());
        List<Edit.Entry> files = List.of();
        if (schema.options().get(TableOptions.CHANGELOG_PRODUCER) != ChangelogProducer.NONE) {
            files = snapshot.kind() == Snapshot.Kind.OVERWRITE
                    ? files
                    : dir.manifests().changelog(snapshot);
        } else if (snapshot.kind() == Snapshot.Kind.APPEND) {
            files = dir.manifests().added(snapshot);
        }
        return new FileSequence(dir, files, fields, schema.keyed() ? FileScan.Detail.KINDS : FileScan.Detail.ROWS);
    }
}
