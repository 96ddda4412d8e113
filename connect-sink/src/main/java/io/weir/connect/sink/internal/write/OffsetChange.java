package io.weir.connect.sink.internal.write;

import io.weir.connect.sink.internal.route.PartitionNames;
import io.weir.store.api.Offset;
import io.weir.store.api.Outcome;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Carries a user's change of a stopped connector's offsets into its tables, whose own would otherwise overrule it. */
public final class OffsetChange {
    private static final long SESSION_BYTES = 32 << 20;

    private OffsetChange() {}

    /**
     * May be repeated. Rows stay, and records from the new offsets on are applied whether or not they were before.
     *
     * @param wanted null forgets a partition's offset; an empty map forgets all
     */
    public static void apply(Warehouse warehouse, String sinkId, Map<TopicPartition, @Nullable Long> wanted) {
        for (String name : warehouse.tables()) {
            if (!PartitionNames.feeding(warehouse, name, sinkId).isEmpty()) {
                Table table = warehouse.table(name);
                applyStaged(warehouse, table);
                apply(table, sinkId, wanted);
            }
        }
    }

    /** Once the group has moved past staged rows, no record may be left that makes a task open their table. */
    private static void applyStaged(Warehouse warehouse, Table table) {
        try (WriteSession session = warehouse.session(SESSION_BYTES)) {
            TableWriter writer = session.writer(table);
            if (writer.status().inboxDepth() > 0) {
                require(table, writer.commit(Map.of()));
            }
        }
    }

    private static void apply(Table table, String sinkId, Map<TopicPartition, @Nullable Long> wanted) {
        Map<String, Offset> stored = table.progress(sinkId).offsets();
        Map<String, Offset> changed = new HashMap<>(wanted.isEmpty() ? Map.of() : stored);
        wanted.forEach((partition, next) -> {
            if (changed.remove(PartitionNames.of(partition)) != null && next != null) {
                changed.put(PartitionNames.of(partition), new Offset(next, Source.NONE));
            }
        });
        if (!changed.equals(stored)) {
            require(table, table.maintenance().resetProgress(sinkId, changed));
        }
    }

    private static void require(Table table, Outcome outcome) {
        if (outcome instanceof Outcome.Rejected rejected) {
            throw failure(table, rejected.why());
        } else if (outcome instanceof Outcome.Unknown unknown) {
            throw failure(table, unknown.cause().getMessage());
        }
    }

    private static ConnectException failure(Table table, @Nullable String why) {
        return new ConnectException("Cannot change the offsets in table %s: %s Repeat the request before you resume."
                .formatted(table.name(), why));
    }
}
