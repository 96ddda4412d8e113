package io.weir.connect.sink.internal.write;

import io.weir.store.api.At;
import io.weir.store.api.Lookup;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Table;
import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Debezium sends a change of key as a delete and then a create, and the create may leave out large values that only
 * the deleted row holds. If the task restarts between the two, that row is found in an older snapshot.
 */
final class KeyChanges {
    /** The halves are neighbours in one partition, and only as far apart as two partitions drift in several. */
    private static final int MAX_SNAPSHOTS_BACK = 100;

    private KeyChanges() {}

    static boolean isFirstHalf(SinkRecord record) {
        return record.headers().lastWithName("__debezium.newkey") != null;
    }

    static boolean isSecondHalf(SinkRecord record) {
        return record.headers().lastWithName("__debezium.oldkey") != null;
    }

    /** Whether the latest snapshot has exactly this row under this key. */
    static boolean isCommitted(Table table, Batch key, Batch row) {
        Batch committed = new Batch(table.schema().fields());
        return table.snapshot(At.LATEST).isPresent()
                && find(table, At.LATEST, key, committed)
                && Arrays.deepEquals(committed.row(0).toArray(), row.row(0).toArray());
    }

    /** Refills {@code into} with the last row that the key had since the table was last truncated, if any is kept. */
    static void findDeleted(Table table, Batch key, Batch into) {
        Optional<Snapshot> latest = table.snapshot(At.LATEST);
        if (latest.isEmpty() || find(table, At.LATEST, key, into)) {
            return;
        }
        long oldest = Math.max(1, latest.get().id() - MAX_SNAPSHOTS_BACK);
        try {
            for (long id = latest.get().id(); id > oldest; id--) {
                Snapshot.Kind kind =
                        table.snapshot(new At.SnapshotId(id)).orElseThrow().kind();
                if (kind == Snapshot.Kind.OVERWRITE
                        || (kind == Snapshot.Kind.APPEND && find(table, new At.SnapshotId(id - 1), key, into))) {
                    return;
                }
            }
        } catch (WeirException e) {
            if (e.kind() != WeirException.Kind.INVALID) {
                throw e;
            }
            into.clear(); // The older snapshots have expired.
        }
    }

    private static boolean find(Table table, At at, Batch key, Batch into) {
        try (Lookup lookup = table.lookup(at)) {
            lookup.find(key, into, new BitSet());
            return into.size() > 0;
        }
    }
}
