package io.weir.connect.sink.internal.task;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** What the task's thread asks of the writer's. */
sealed interface Work {
    /** Read the offsets that the tables hold for these newly assigned partitions. */
    record Locate(Set<TopicPartition> partitions) implements Work {}

    /** Write the records of one poll. */
    record Write(List<SinkRecord> records, long bytes) implements Work {}

    /** Commit, knowing that Connect has consumed up to these offsets. */
    record Flush(long ticket, Map<TopicPartition, Long> consumed) implements Work {}
}
