package io.weir.demo.stack;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes to the broker's topics, and tells how far a sink has read them. */
public final class Topics implements AutoCloseable {
    private final Admin admin;
    private final KafkaProducer<byte[], byte[]> producer;

    Topics(Broker broker) {
        Map<String, Object> settings = Map.of("bootstrap.servers", broker.address(), "enable.metrics.push", false);
        this.admin = Admin.create(settings);
        this.producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    public void create(String topic, int partitions) {
        get(admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all());
    }

    /** Deletes a topic, and makes an empty one of the same name. */
    public void recreate(String topic, int partitions) {
        get(admin.deleteTopics(List.of(topic)).all());
        create(topic, partitions);
    }

    /** Returns once the broker holds every record. */
    public void send(List<ProducerRecord<byte[], byte[]>> records) {
        List<Future<RecordMetadata>> sent = records.stream().map(producer::send).toList();
        sent.forEach(Topics::get);
    }

    /** The records in a sink's topics that it has not committed. For Weir, 0 means that all are in their tables. */
    public long lag(Connector sink) {
        Map<TopicPartition, OffsetAndMetadata> committed =
                get(admin.listConsumerGroupOffsets(sink.group()).partitionsToOffsetAndMetadata());
        var latest = partitions(topicsOf(sink)).stream().collect(toMap(identity(), any -> OffsetSpec.latest()));
        long lag = 0;
        for (var end : get(admin.listOffsets(latest).all()).entrySet()) {
            OffsetAndMetadata position = committed.get(end.getKey());
            lag += end.getValue().offset() - (position == null ? 0 : position.offset());
        }
        return lag;
    }

    /** The sum of the offsets that a sink has committed. */
    public long committed(Connector sink) {
        return get(admin.listConsumerGroupOffsets(sink.group()).partitionsToOffsetAndMetadata()).values().stream()
                .mapToLong(OffsetAndMetadata::offset)
                .sum();
    }

    /** A sink's consumer group. Empty until its first task has joined. */
    public Optional<ConsumerGroupDescription> group(Connector sink) {
        boolean exists = get(admin.listGroups().all()).stream()
                .anyMatch(group -> group.groupId().equals(sink.group()));
        return exists
                ? Optional.ofNullable(
                        get(admin.describeConsumerGroups(List.of(sink.group())).all())
                                .get(sink.group()))
                : Optional.empty();
    }

    /** Whether a sink's group is at rest, with this many members that all hold partitions. */
    public boolean isSpreadOver(Connector sink, int tasks) {
        return group(sink)
                .filter(group -> group.groupState() == GroupState.STABLE
                        && group.members().size() == tasks)
                .filter(group -> group.members().stream()
                        .noneMatch(
                                member -> member.assignment().topicPartitions().isEmpty()))
                .isPresent();
    }

    @Override
    public void close() {
        try {
            producer.close(Duration.ZERO);
        } finally {
            admin.close(Duration.ZERO);
        }
    }

    private List<String> topicsOf(Connector sink) {
        String regex = sink.config().get("topics.regex");
        if (regex == null) {
            return List.of(sink.config().getOrDefault("topics", "").split(",", -1));
        }
        return get(admin.listTopics().names()).stream()
                .filter(Pattern.compile(regex).asMatchPredicate())
                .toList();
    }

    private List<TopicPartition> partitions(Collection<String> topics) {
        // The producer waits for a topic that was created a moment ago; the admin client would fail.
        return topics.stream()
                .flatMap(topic -> producer.partitionsFor(topic).stream())
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
    }

    private static <T> T get(Future<T> answer) {
        try {
            return answer.get();
        } catch (InterruptedException e) {
            throw StackException.interrupted(e);
        } catch (ExecutionException e) {
            throw new StackException("A request to Kafka failed", e);
        }
    }
}
