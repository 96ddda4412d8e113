package io.weir.it;

import io.weir.demo.stack.Await;
import io.weir.demo.stack.Stack;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads a topic of one partition, as text. */
final class TopicReader {
    private TopicReader() {}

    /** All that the topic holds now. */
    static List<ConsumerRecord<String, String>> read(Stack stack, String topic) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                stack.broker().address(),
                "auto.offset.reset",
                "earliest",
                "enable.metrics.push",
                false);
        try (var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
            TopicPartition partition = new TopicPartition(topic, 0);
            consumer.assign(List.of(partition));
            long end = consumer.endOffsets(List.of(partition)).get(partition);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            Await.until(topic + " is read", () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                return records.size() >= end;
            });
            return records;
        }
    }
}
