package io.weir.connect.sink.internal.write;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * How things stand once every table of a pipeline has committed.
 *
 * @param durable all records below these offsets are in their tables, or staged for another task to apply
 * @param visible all records below these have been applied; -1 where no such offset is known
 * @param congested whether so much is staged that the task should write no more for now
 * @param shortestInterval below which the commits of a table's tasks would keep colliding
 */
public record Round(
        Map<TopicPartition, Long> durable,
        Map<TopicPartition, Long> visible,
        boolean congested,
        Duration shortestInterval) {}
