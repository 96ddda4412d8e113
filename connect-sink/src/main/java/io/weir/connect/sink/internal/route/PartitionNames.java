package io.weir.connect.sink.internal.route;

import io.weir.store.api.Progress;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/** The names under which a table stores the offsets of Kafka partitions. They are in users' tables, so never change. */
public final class PartitionNames {
    private PartitionNames() {}

    public static String of(TopicPartition partition) {
        return partition.topic() + "-" + partition.partition();
    }

    public static TopicPartition parse(String name) {
        int dash = name.lastIndexOf('-');
        return new TopicPartition(name.substring(0, dash), Integer.parseInt(name.substring(dash + 1)));
    }

    /** The partitions from which a sink has written to a table; none if the table needs what Weir does not have. */
    public static Set<TopicPartition> feeding(Warehouse warehouse, String table, String sinkId) {
        try {
            return warehouse
                    .find(table)
                    .map(found -> in(found.progress(sinkId)))
                    .orElse(Set.of());
        } catch (WeirException e) {
            if (e.kind() == WeirException.Kind.UNSUPPORTED) {
                return Set.of();
            }
            throw e;
        }
    }

    private static Set<TopicPartition> in(Progress progress) {
        return progress.offsets().keySet().stream().map(PartitionNames::parse).collect(Collectors.toSet());
    }
}
