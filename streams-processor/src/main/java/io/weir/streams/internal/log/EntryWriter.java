package io.weir.streams.internal.log;

import io.weir.store.api.Offset;
import io.weir.store.api.Outcome;
import io.weir.store.api.Progress;
import io.weir.store.api.RowEncoder;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.WeirException;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.streams.internal.support.TableAddress;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes log entries to the table, under its latest schema. One thread only. */
final class EntryWriter implements AutoCloseable {
    private static final int BATCH_ROWS = 2048;
    private static final int BATCH_BYTES = 1 << 20;

    private final WriteSession session;
    private final TableWriter writer;
    private final RowEncoder encoder;
    private final Batch rows;
    private long bytes;

    /** {@code from} is null for a writer that commits no offsets. */
    EntryWriter(TableAddress.Opened opened, long memoryBytes, @Nullable Progress from) {
        Table table = opened.table();
        encoder = table.rowEncoder();
        rows = new Batch(table.schema().fields());
        session = opened.warehouse().session(memoryBytes);
        writer = from == null ? session.writer(table) : session.writer(table, from);
    }

    void add(LogEntry entry) {
        bytes += entry.row().remaining();
        encoder.decode(entry.row(), rows);
        if (rows.size() == BATCH_ROWS || bytes >= BATCH_BYTES) {
            drain();
        }
    }

    /** Throws unless the rows are in the table. The writer is of no more use then. */
    void commit(Map<String, Offset> reached) {
        drain();
        Outcome outcome = writer.commit(reached);
        if (outcome instanceof Outcome.Unknown unknown) {
            throw unknown.cause();
        }
        if (outcome instanceof Outcome.Rejected rejected) {
            throw new WeirException(WeirException.Kind.UNAVAILABLE, rejected.why());
        }
    }

    void upkeep() {
        writer.upkeep();
    }

    @Override
    public void close() {
        session.close();
    }

    private void drain() {
        writer.write(rows);
        rows.clear();
        bytes = 0;
    }
}
