package io.weir.connect.sink.internal.write;

import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** Where records were in Kafka, whatever transforms have made of them since. */
public final class Origins {
    private Origins() {}

    public static TopicPartition partition(SinkRecord record) {
        return new TopicPartition(record.originalTopic(), record.originalKafkaPartition());
    }

    public static boolean isFrom(SinkRecord record, TopicPartition partition) {
        return record.originalKafkaPartition() == partition.partition()
                && record.originalTopic().equals(partition.topic());
    }

    /** Explains that a partition delivers new records at offsets that {@code holder} has already passed. */
    public static String recreated(TopicPartition partition, long delivered, String holder, long reached) {
        return """
                Partition %s of topic %s delivers a new record at offset %s, but %s has already reached offset %s. \
                The topic seems to have been recreated or truncated, and going on would skip its records. \
                To write it from there, stop the connector, send PATCH /connectors/<name>/offsets with \
                {"offsets":[{"partition":{"kafka_topic":"%2$s","kafka_partition":%1$s},"offset":{"kafka_offset":%3$s}}]} \
                (and likewise for the topic's other partitions), then resume it.""".formatted(partition.partition(), partition.topic(), delivered, holder, reached);
    }
}
