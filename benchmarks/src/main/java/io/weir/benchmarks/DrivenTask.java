package io.weir.benchmarks;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;

/** Plays the Connect worker for one real task. One thread at a time. */
final class DrivenTask implements SinkTaskContext, AutoCloseable {
    /** The consumer's default. */
    private static final int POLL_RECORDS = 500;

    private final SinkTask task;
    private final Map<String, String> settings;
    private final PreparedTopic topic;
    private final Map<TopicPartition, Long> positions = new LinkedHashMap<>();
    private final Map<TopicPartition, Long> committed = new HashMap<>();
    private final Set<TopicPartition> paused = new HashSet<>();

    DrivenTask(SinkTask task, Map<String, String> settings, PreparedTopic topic, List<TopicPartition> partitions) {
        this.task = task;
        this.settings = settings;
        this.topic = topic;
        partitions.forEach(partition -> positions.put(partition, 0L));
        task.initialize(this);
        task.start(settings);
        task.open(partitions);
    }

    /** Delivers the records up to the end of a commit, and flushes. Follows the task if it goes back. */
    void play(int commit) {
        do {
            while (!hasReached(positions, commit)) {
                poll(commit);
            }
            Map<TopicPartition, OffsetAndMetadata> current = new HashMap<>();
            positions.forEach((partition, position) -> current.put(partition, new OffsetAndMetadata(position)));
            task.preCommit(current).forEach((partition, floor) -> committed.put(partition, floor.offset()));
            task.put(List.of());
        } while (!hasReached(positions, commit));
    }

    /** Whether the group has no lag at the end of this commit, so that all its rows are visible. */
    boolean hasCommitted(int commit) {
        return hasReached(committed, commit);
    }

    @Override
    public Map<String, String> configs() {
        return settings;
    }

    @Override
    public void offset(Map<TopicPartition, Long> offsets) {
        positions.putAll(offsets);
    }

    @Override
    public void offset(TopicPartition partition, long offset) {
        positions.put(partition, offset);
    }

    /** No poll waits. */
    @Override
    public void timeout(long millis) {}

    @Override
    public Set<TopicPartition> assignment() {
        return Set.copyOf(positions.keySet());
    }

    @Override
    public void pause(TopicPartition... partitions) {
        paused.addAll(List.of(partitions));
    }

    @Override
    public void resume(TopicPartition... partitions) {
        List.of(partitions).forEach(paused::remove);
    }

    /** Flushes follow the count of records, so that every run makes the same commits. */
    @Override
    public void requestCommit() {}

    @Override
    public @Nullable PluginMetrics pluginMetrics() {
        return null;
    }

    @Override
    public void close() {
        task.close(assignment());
        task.stop();
    }

    private void poll(int commit) {
        List<SinkRecord> records = new ArrayList<>(POLL_RECORDS);
        positions.replaceAll((partition, position) -> {
            long end = paused.contains(partition) ? position : topic.end(partition, commit);
            long next = position;
            while (next < end && records.size() < POLL_RECORDS) {
                records.add(topic.record(partition, next++));
            }
            return next;
        });
        task.put(records);
    }

    private boolean hasReached(Map<TopicPartition, Long> offsets, int commit) {
        return positions.keySet().stream()
                .allMatch(partition -> offsets.getOrDefault(partition, 0L) >= topic.end(partition, commit));
    }
}
