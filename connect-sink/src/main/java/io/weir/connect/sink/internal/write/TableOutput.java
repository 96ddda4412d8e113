package io.weir.connect.sink.internal.write;

import io.weir.store.api.Offset;
import io.weir.store.api.Outcome;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.data.Batch;
import java.util.BitSet;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes decoded rows to one table under one schema: through a batch and the store's writer, into commits. */
final class TableOutput {
    /** Enough rows to spread the writer's cost per call, and few enough to stay in the processor's cache. */
    private static final int BATCH_ROWS = 4096;

    private final Table table;
    private final TableOffsets offsets;
    private final Shared shared;
    private Batch batch;
    private long batchPeakBytes;
    private @Nullable TableWriter writer;
    private @Nullable Departure departure;

    /** A row whose key is changing, and the offsets from before its delete, which is still in the batch. */
    private record Departure(Batch key, Batch row, Map<String, Offset> before) {}

    TableOutput(Table table, TableOffsets offsets, Shared shared) {
        this.table = table;
        this.offsets = offsets;
        this.shared = shared;
        this.batch = new Batch(table.schema().fields());
    }

    Table table() {
        return table;
    }

    /** Where to append whole records. Valid until the next call of any other method. */
    Batch batch() {
        return batch;
    }

    /** The row of one key, as the uncommitted rows leave it, in a batch of one row or none. */
    Batch find(Batch key) {
        flush();
        Batch row = new Batch(table.schema().fields());
        writer().find(key, row, new BitSet());
        return row;
    }

    /**
     * Says that the next rows delete this one, just {@linkplain #find found}, to give it another key. Unless it
     * {@linkplain #arrived arrives} first, the row is committed before its delete is, so that some snapshot holds it.
     */
    void departing(Batch key, Batch row) {
        Batch ownKey = new Batch(key.fields());
        ownKey.appendRange(key, 0, 1);
        departure = new Departure(ownKey, row, offsets.uncommitted());
    }

    boolean awaitsArrival() {
        return departure != null;
    }

    void arrived() {
        departure = null;
    }

    void flushIfFull() {
        if (batch.size() >= BATCH_ROWS) {
            flush();
        }
    }

    /** Empties the batch, and lets go of its arrays if they have held more than {@code keepBytes}. */
    void flush(long keepBytes) {
        flush();
        if (batchPeakBytes > keepBytes) {
            batch = new Batch(table.schema().fields());
            batchPeakBytes = 0;
        }
    }

    private void flush() {
        Departure left = departure;
        departure = null;
        if (left != null && !KeyChanges.isCommitted(table, left.key(), left.row())) {
            publish(left.before(), () -> writer().commit(left.before()));
        }
        if (batch.size() > 0) {
            writer().write(batch);
            shared.tally().add(Tally.Count.ROWS, batch.size());
            batchPeakBytes = Math.max(batchPeakBytes, batch.usedBytes());
            batch.clear();
        }
    }

    /** False if there was nothing to commit. Rows always come with offsets. */
    boolean commit() {
        if (!offsets.hasMoved()) {
            return false;
        }
        flush();
        Map<String, Offset> reached = offsets.uncommitted();
        publish(reached, () -> writer().commit(reached));
        return true;
    }

    /** Empties the table and moves its offsets, in one commit. */
    void truncate() {
        Map<String, Offset> reached = offsets.uncommitted();
        publish(reached, () -> writer().truncate(reached));
    }

    void upkeep() {
        if (writer != null) {
            writer.upkeep();
        }
    }

    /** Drops what is uncommitted. */
    void close() {
        if (writer != null) {
            writer.close();
            writer = null;
        }
    }

    private void publish(Map<String, Offset> reached, Supplier<Outcome> attempt) {
        shared.host().beforeCommit();
        Outcome outcome = attempt.get();
        while (outcome instanceof Outcome.Unknown unknown) {
            shared.host().awaitStorage(unknown.cause());
            outcome = attempt.get();
        }
        if (outcome instanceof Outcome.Rejected rejected) {
            throw new Rejection(table.name(), rejected.why());
        }
        offsets.committed(reached);
        shared.tally().add(Tally.Count.COMMITS);
    }

    private TableWriter writer() {
        if (writer == null) {
            writer = shared.session().writer(table, offsets.committed());
        }
        return writer;
    }
}
