package io.weir.store.internal.lsm;

import io.weir.store.data.Batch;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.lookup.Hit;
import io.weir.store.internal.lookup.Prober;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.merge.Selection;
import java.util.List;

/**
 * Passes a run on, and meanwhile writes how each record changes the stored row. A retraction of a key that has no row
 * changes nothing, and is dropped.
 */
final class LookupChangelog implements Run {
    private static final int BEFORE = 0;
    private static final int AFTER = 1;

    private final Run input;
    private final Prober stored;
    private final KeyedFileWriter changelog;
    private final Records pending;
    private final Batch before;
    private final Records changes;
    private final Selection changed;
    private final Selection passed;
    private final Hit hit = new Hit();
    private int next;

    LookupChangelog(Run input, List<Field> fields, Prober stored, KeyedFileWriter changelog) {
        this.input = input;
        this.stored = stored;
        this.changelog = changelog;
        pending = new Records(fields);
        before = new Batch(fields);
        changes = new Records(fields);
        changed = new Selection(before, pending.rows());
        passed = new Selection(pending.rows());
    }

    @Override
    public boolean next(Records into) {
        into.clear();
        while (into.size() == 0 && hasPending()) {
            // Stored rows may be far larger than the records that replace them.
            long bytes = 0;
            while (next < pending.size() && bytes < Records.STEP_BYTES) {
                bytes += compare(next++);
            }
            writeChanges();
            passed.copyInto(pending, into);
            passed.clear();
        }
        return into.size() > 0;
    }

    private boolean hasPending() {
        if (next < pending.size()) {
            return true;
        }
        next = 0;
        return input.next(pending);
    }

    /** Returns the size of the stored row. */
    private int compare(int row) {
        boolean existed = stored.find(pending.keys(), row, SortKeys.hash(pending.keys(), row), hit) && hit.isLive();
        boolean exists = !pending.rows().kind(row).retracts();
        if (existed) {
            hit.appendTo(before, exists ? RowKind.UPDATE_BEFORE : RowKind.DELETE);
            addChange(BEFORE, before.size() - 1, row);
        }
        if (exists) {
            pending.rows().setKind(row, existed ? RowKind.UPDATE_AFTER : RowKind.INSERT);
            addChange(AFTER, row, row);
        }
        if (existed || exists) {
            passed.add(0, row);
        }
        return existed ? hit.bytes() : 0;
    }

    private void addChange(int source, int sourceRow, int cause) {
        changed.add(source, sourceRow);
        changes.sequences().append(pending.sequences().getLong(cause));
    }

    private void writeChanges() {
        if (changed.size() > 0) {
            changed.copyRows(changes.rows());
            changelog.write(changes);
        }
        changed.clear();
        changes.clear();
        before.clear();
    }
}
