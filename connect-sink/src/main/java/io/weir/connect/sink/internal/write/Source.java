package io.weir.connect.sink.internal.write;

import io.weir.connect.sink.internal.route.PartitionNames;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** A Kafka partition, and how far a pipeline has got in it. */
final class Source {
    static final long NONE = -1;

    private final TopicPartition partition;
    private final String name;
    private long first = NONE;
    private long next = NONE;
    private long latestTimestamp = NONE;

    Source(TopicPartition partition) {
        this.partition = partition;
        this.name = PartitionNames.of(partition);
    }

    TopicPartition partition() {
        return partition;
    }

    String name() {
        return name;
    }

    /** All records below this offset have been dealt with. */
    long next() {
        return next;
    }

    void moveTo(long offset) {
        next = Math.max(next, offset);
    }

    /** The greatest timestamp of any record seen, whatever became of it. */
    long latestTimestamp() {
        return latestTimestamp;
    }

    /** Whether the pipeline has seen no earlier record of this partition. */
    boolean beginsWith(SinkRecord record) {
        return first == record.originalKafkaOffset();
    }

    void saw(SinkRecord record) {
        first = first == NONE ? record.originalKafkaOffset() : first;
        Long timestamp = record.timestamp();
        if (timestamp != null) {
            latestTimestamp = Math.max(latestTimestamp, timestamp);
        }
    }
}
