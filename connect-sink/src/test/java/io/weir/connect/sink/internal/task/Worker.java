package io.weir.connect.sink.internal.task;

import io.weir.connect.sink.Kafka;
import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.store.api.Storage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Drives the real task in the order, and with the delays, of Connect's {@code WorkerSinkTask}, one step a call. */
public final class Worker implements AutoCloseable {
    /** Only ends a test that would hang. */
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Kafka kafka;
    private final Map<String, String> settings;
    private final Map<TopicPartition, Long> positions = new LinkedHashMap<>();
    private final Map<TopicPartition, Long> furthest = new HashMap<>();
    private final Map<TopicPartition, Long> seeks = new HashMap<>();
    private final Set<TopicPartition> paused = new HashSet<>();
    private UnaryOperator<Storage> storage = UnaryOperator.identity();
    private UnaryOperator<SinkRecord> transform = UnaryOperator.identity();
    private Duration flushPatience = PATIENCE;
    private ErrantRecordReporter reporter;
    private PluginMetrics pluginMetrics;
    private WeirSinkTask task;
    private boolean commitRequested;
    private long pollTimeout;
    private volatile Thread flushing;

    public Worker(Kafka kafka, Map<String, String> settings) {
        this.kafka = kafka;
        this.settings = settings;
    }

    public Worker storage(UnaryOperator<Storage> wrapper) {
        storage = wrapper;
        return this;
    }

    /** A transform that returns null filters the record. */
    public Worker transform(UnaryOperator<SinkRecord> newTransform) {
        transform = newTransform;
        return this;
    }

    public Worker reporter(ErrantRecordReporter newReporter) {
        reporter = newReporter;
        return this;
    }

    /** Lets an offset flush return before its commit, as it does when that takes long. */
    public Worker impatient() {
        flushPatience = Duration.ofMillis(10);
        return this;
    }

    public Worker pluginMetrics(PluginMetrics metrics) {
        pluginMetrics = metrics;
        return this;
    }

    /** Starts the task, with all partitions. */
    public Worker start() {
        return start(kafka.partitions());
    }

    public Worker start(Collection<TopicPartition> partitions) {
        task = new WeirSinkTask(new TestPlatform());
        task.initialize(new Context());
        task.start(settings);
        assign(partitions);
        return this;
    }

    public void assign(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> positions.put(partition, kafka.committed(partition)));
        paused.retainAll(positions.keySet());
        task.open(partitions);
    }

    public void revoke(Collection<TopicPartition> partitions) {
        seek();
        flush(partitions);
        lose(partitions);
    }

    public void lose(Collection<TopicPartition> partitions) {
        seek();
        task.close(partitions);
        partitions.forEach(positions::remove);
    }

    /** What a consumer does, unasked, when its position is out of range. */
    public void resetConsumer(TopicPartition partition) {
        positions.put(partition, 0L);
    }

    /** Delivers up to {@code count} records of each partition that is not paused, and returns how many. */
    public int poll(int count) {
        if (commitRequested) {
            flush();
        }
        seek();
        List<SinkRecord> records = new ArrayList<>();
        Map<TopicPartition, Long> consumed = new HashMap<>();
        positions.forEach((partition, position) -> {
            for (SinkRecord record : kafka.fetch(partition, position, paused.contains(partition) ? 0 : count)) {
                consumed.put(partition, record.kafkaOffset() + 1);
                SinkRecord transformed = transform.apply(record);
                if (transformed != null) {
                    records.add(transformed);
                }
            }
        });
        task.put(records);
        positions.putAll(consumed);
        consumed.forEach((partition, offset) -> furthest.merge(partition, offset, Math::max));
        return records.size();
    }

    /** Precedes each poll, and so each rebalance, which happens inside one. */
    private void seek() {
        if (!positions.keySet().containsAll(seeks.keySet())) {
            throw new IllegalStateException("A seek in a partition that is not assigned: " + seeks);
        }
        positions.putAll(seeks);
        seeks.clear();
    }

    /** Connect's offset flush. */
    public void flush() {
        flush(List.copyOf(positions.keySet()));
    }

    private void flush(Collection<TopicPartition> partitions) {
        commitRequested = false;
        Map<TopicPartition, OffsetAndMetadata> current = new HashMap<>();
        partitions.forEach(partition -> current.put(partition, new OffsetAndMetadata(positions.get(partition))));
        flushing = Thread.currentThread();
        Map<TopicPartition, OffsetAndMetadata> committable = task.preCommit(current);
        flushing = null;
        committable.forEach((partition, offset) -> {
            if (offset.offset() > furthest.getOrDefault(partition, 0L) && offset.offset() > positions.get(partition)) {
                throw new AssertionError("The task committed beyond what it was given in " + partition);
            }
            kafka.commit(partition, offset.offset());
        });
    }

    /** Polls and flushes until the task has been given everything and the group has no lag. */
    public Worker drain() {
        await(() -> {
            poll(500);
            if (!hasDeliveredAll()) {
                return false;
            }
            flush();
            poll(0);
            return hasDeliveredAll() && hasNoLag();
        });
        return this;
    }

    /** Polls, with no flush but those that the task asks for, until the condition holds. */
    public void pollUntil(BooleanSupplier condition) {
        await(() -> {
            poll(500);
            return condition.getAsBoolean();
        });
    }

    public boolean hasNoLag() {
        return positions.keySet().stream().allMatch(partition -> kafka.committed(partition) >= kafka.end(partition));
    }

    /** Frees the heap that delivered records take, in a test that never rewinds. */
    public void forgetDelivered() {
        positions.forEach(kafka::dropBefore);
    }

    public boolean hasDeliveredAll() {
        return seeks.isEmpty() && positions.entrySet().stream().allMatch(at -> at.getValue() >= kafka.end(at.getKey()));
    }

    public boolean isPaused() {
        return !paused.isEmpty();
    }

    /** The longest that the task lets the next poll wait. */
    public long pollTimeout() {
        return pollTimeout;
    }

    public long count(String name) {
        return task.tally().byName().getOrDefault(name, 0L);
    }

    /** Stops the task with no last flush. */
    public void kill() {
        if (task != null) {
            task.stop();
        }
        positions.clear();
    }

    @Override
    public void close() {
        revoke(List.copyOf(positions.keySet()));
        task.stop();
    }

    public static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("The task makes no progress.");
            }
            LockSupport.parkNanos(2_000_000);
        }
    }

    /** Makes the wait for a flush as long as the test wants it, whatever the machine's speed. */
    private final class TestPlatform extends SystemPlatform {
        @Override
        public Storage storage(SinkConfig config) {
            return storage.apply(super.storage(config));
        }

        @Override
        public boolean await(Object monitor, BooleanSupplier done, Duration patience) {
            return super.await(monitor, done, flushing == Thread.currentThread() ? flushPatience : patience);
        }

        @Override
        public long nanoTime() {
            return flushing == Thread.currentThread() ? 0 : super.nanoTime();
        }
    }

    private final class Context implements SinkTaskContext {
        @Override
        public Map<String, String> configs() {
            return settings;
        }

        @Override
        public void offset(Map<TopicPartition, Long> offsets) {
            seeks.putAll(offsets);
        }

        @Override
        public void offset(TopicPartition partition, long offset) {
            seeks.put(partition, offset);
        }

        @Override
        public void timeout(long millis) {
            pollTimeout = millis;
        }

        @Override
        public Set<TopicPartition> assignment() {
            return Set.copyOf(positions.keySet());
        }

        @Override
        public void pause(TopicPartition... partitions) {
            paused.addAll(assigned(partitions));
        }

        @Override
        public void resume(TopicPartition... partitions) {
            assigned(partitions).forEach(paused::remove);
        }

        private List<TopicPartition> assigned(TopicPartition... partitions) {
            if (!positions.keySet().containsAll(List.of(partitions))) {
                throw new IllegalStateException("Not all are assigned: " + List.of(partitions));
            }
            return List.of(partitions);
        }

        @Override
        public void requestCommit() {
            commitRequested = true;
        }

        @Override
        public ErrantRecordReporter errantRecordReporter() {
            return reporter;
        }

        @Override
        public PluginMetrics pluginMetrics() {
            if (pluginMetrics == null) {
                throw new NoSuchMethodError("As on a worker before 4.1.");
            }
            return pluginMetrics;
        }
    }
}
