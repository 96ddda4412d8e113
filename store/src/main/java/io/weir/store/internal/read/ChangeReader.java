package io.weir.store.internal.read;

import io.weir.store.api.ChangeSet;
import io.weir.store.api.ChangeStream;
import io.weir.store.api.Lane;
import io.weir.store.api.Position;
import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import io.weir.store.data.Field;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Feed} of the whole table, as one range of snapshots in one schema, without overwrites. */
public final class ChangeReader implements ChangeStream {
    private final Feed feed;
    private final List<Field> fields;
    private final long last;
    private long next;
    private long current;
    private final Batch rows;
    private @Nullable ChangeSet changes;
    private boolean closed;

    public ChangeReader(TableDir dir, TableSchema schema, long from, long to) {
        if (from < 1) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot read the changes of %s from snapshot %s. Snapshots count from 1."
                            .formatted(dir.name(), from));
        }
        this.feed = new Feed(dir, new ChangePlanner(dir, Lane.ALL, false), Position.before(from), Duration.ZERO);
        this.fields = schema.schema().fields();
        this.rows = new Batch(fields);
        this.next = from;
        this.last = to;
    }

    @Override
    public boolean poll(Batch into) {
        Layouts.require(fields, into);
        if (closed) {
            throw new WeirException(WeirException.Kind.INVALID, "Cannot poll a closed change stream. Open another.");
        }
        while (changes == null || !read(changes, into)) {
            closeSnapshot();
            changes = next > last ? null : feed.next().orElse(null);
            if (changes == null) {
                into.clear();
                return false;
            }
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
        closed = true;
        closeSnapshot();
    }

    private void closeSnapshot() {
        if (changes != null) {
            changes.close();
            changes = null;
        }
    }

    /** A caller's batch need not have the table's field ids, by which a change set finds the columns. */
    private boolean read(ChangeSet from, Batch into) {
        if (into.fields().equals(fields)) {
            return from.next(into);
        }
        boolean more = from.next(rows);
        into.clear();
        into.appendRange(rows, 0, rows.size());
        return more;
    }
}
