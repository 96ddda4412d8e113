package io.weir.connect.sink.internal.task;

import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.connect.sink.internal.write.Tally;
import io.weir.store.Weir;
import io.weir.store.api.Env;
import io.weir.store.api.Storage;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;

/**
 * Hands records to a writer's thread, and tells Connect how far they are committed. No call here waits for more than a
 * few seconds, so the consumer keeps its place in the group however long storage, a compaction or the registry takes.
 */
public final class WeirSinkTask extends SinkTask {
    /** The key of a task's number in its settings. */
    public static final String ID = "task.id";

    /** Waiting for room costs less than pausing, so short stalls are sat out. */
    private static final Duration PUT_PATIENCE = Duration.ofMillis(200);
    /** Less than the 5 s that Connect gives a task to stop. */
    private static final Duration FLUSH_PATIENCE = Duration.ofSeconds(3);

    private static final long BUSY_POLL_MILLIS = 50;
    private static final long IDLE_POLL_MILLIS = 1000;

    private final Platform platform;
    /** Connect remembers a pause across a rebalance, so this must too. */
    private final Set<TopicPartition> paused = new HashSet<>();

    private long groupCommits;
    private @Nullable Handoff handoff;
    private @Nullable ErrantRecordReporter reporter;
    private @Nullable TaskMetrics metrics;
    private Tally tally = new Tally();
    private Runnable awaitWriter = () -> {};

    public WeirSinkTask() {
        this(Platform.SYSTEM);
    }

    public WeirSinkTask(Platform platform) {
        this.platform = platform;
    }

    public static String pluginVersion() {
        return Objects.requireNonNullElse(WeirSinkTask.class.getPackage().getImplementationVersion(), "unknown");
    }

    @Override
    public String version() {
        return pluginVersion();
    }

    @Override
    public void start(Map<String, String> properties) {
        SinkConfig config = SinkConfig.parse(properties);
        reporter = context.errantRecordReporter();
        handoff = new Handoff(platform, config.memory().queueBytes());
        String id = properties.getOrDefault(ID, "0");
        metrics = new TaskMetrics(properties.getOrDefault("name", config.sinkId()), id, context, platform);
        tally = new Tally(metrics::addTable);
        metrics.addTask(tally, handoff::missingOffsets);
        Env env = platform.env(config);
        Warehouse warehouse = Weir.open(writable(platform.storage(config), env), env);
        WriterLoop writer = new WriterLoop(config, platform, warehouse, handoff, tally, reporter != null);
        awaitWriter = platform.start("weir-sink-%s-%s".formatted(config.sinkId(), id), writer);
        context.timeout(IDLE_POLL_MILLIS);
    }

    @Override
    public void open(Collection<TopicPartition> partitions) {
        if (!partitions.isEmpty()) {
            handoff().open(partitions);
        }
    }

    @Override
    public void put(Collection<SinkRecord> records) {
        try {
            handOver(records, handoff());
        } catch (RuntimeException | Error e) {
            // Connect still calls preCommit, which must not pass records that were admitted and never queued.
            handoff().fail(e);
            throw e;
        }
    }

    private void handOver(Collection<SinkRecord> records, Handoff shared) {
        rethrow(shared.failure());
        Map<TopicPartition, Long> seeks = shared.offer(records, RecordSizes.of(records));
        if (!seeks.isEmpty()) {
            context.offset(seeks);
        }
        throttle(!shared.awaitRoom(PUT_PATIENCE, this::send));
        rethrow(shared.failure());
        boolean caughtUp = shared.isCaughtUp();
        // Under load this would cause a second commit after each; there the group follows on Connect's own schedule.
        if (caughtUp && shared.hasNewFloors()) {
            context.requestCommit();
        }
        context.timeout(caughtUp ? IDLE_POLL_MILLIS : BUSY_POLL_MILLIS);
    }

    /** Never throws, since Connect would answer that with a seek of its own. The next {@link #put} does. */
    @Override
    public Map<TopicPartition, OffsetAndMetadata> preCommit(Map<TopicPartition, OffsetAndMetadata> current) {
        Map<TopicPartition, OffsetAndMetadata> committable = new HashMap<>();
        if (handoff != null) {
            Map<TopicPartition, Long> consumed = new HashMap<>();
            current.forEach((partition, offset) -> consumed.put(partition, offset.offset()));
            handoff.flush(consumed, FLUSH_PATIENCE, this::send);
            // Connect skips a commit that equals the last. If it does so on a revocation under group.protocol=consumer,
            // version 4.4 then fails the task in its own metrics, so no two commits are alike.
            String serial = Long.toString(++groupCommits);
            handoff.takeFloors()
                    .forEach((partition, floor) -> committable.put(partition, new OffsetAndMetadata(floor, serial)));
            committable.keySet().retainAll(current.keySet());
        }
        return committable;
    }

    @Override
    public void close(Collection<TopicPartition> partitions) {
        if (handoff != null && !partitions.isEmpty()) {
            handoff.close(partitions);
        }
    }

    /** Does not commit: Connect has called {@link #preCommit} before, and whatever that left is read again. */
    @Override
    public void stop() {
        if (handoff != null) {
            handoff.stop();
        }
        awaitWriter.run();
        if (metrics != null) {
            metrics.close();
        }
    }

    public Tally tally() {
        return tally;
    }

    private void throttle(boolean full) {
        if (full) {
            Set<TopicPartition> assigned = handoff().assignment();
            paused.addAll(assigned);
            context.pause(assigned.toArray(TopicPartition[]::new));
        } else if (!paused.isEmpty()) {
            List<TopicPartition> resumable =
                    handoff().assignment().stream().filter(paused::contains).toList();
            resumable.forEach(paused::remove);
            context.resume(resumable.toArray(TopicPartition[]::new));
        }
    }

    private void send(Report report) {
        report.sendTo(Objects.requireNonNull(reporter));
    }

    private Handoff handoff() {
        return Objects.requireNonNull(handoff, "The task has not been started.");
    }

    private static void rethrow(@Nullable Throwable failure) {
        if (failure instanceof ConnectException known) {
            throw known;
        }
        if (failure != null) {
            throw new ConnectException(
                    failure instanceof WeirException ? failure.getMessage() : failure.toString(), failure);
        }
    }

    /** Finds a wrong path or missing permission now, rather than after minutes of retries. */
    private static Storage writable(Storage storage, Env env) {
        String probe = ".weir-probe-" + Long.toHexString(env.random().nextLong());
        try {
            storage.put(probe, new byte[0]);
            storage.delete(List.of(probe));
            return storage;
        } catch (WeirException e) {
            storage.close();
            throw new ConnectException(
                    "Cannot write to the warehouse %s. Check weir.warehouse and its permissions. %s"
                            .formatted(storage.location(), e.getMessage()),
                    e);
        }
    }
}
