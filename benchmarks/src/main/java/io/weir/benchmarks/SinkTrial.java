package io.weir.benchmarks;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.weir.connect.sink.WeirSinkConnector;
import io.weir.store.Weir;
import io.weir.store.api.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkTask;

/** Some tasks of the sink writing one topic, in a folder that holds their warehouse and their cache. */
record SinkTrial(SinkWorkload workload, int tasks, boolean aligned, double scale, Path folder) {
    private static final int WARM_UP_COMMITS = SinkWorkload.COMMITS / 5;
    /** A task looks for due compactions once a second. */
    private static final long QUIET_MILLIS = 1200;

    private static final double QUIET_CPU_SECONDS = 0.05;

    /** Runs trials somewhere. */
    @FunctionalInterface
    interface Runner {
        Measurement run(SinkTrial trial) throws Exception;
    }

    /** Takes the {@link #arguments}, and then the file for the result. */
    public static void main(String[] arguments) throws Exception {
        SinkTrial trial = new SinkTrial(
                SinkWorkload.valueOf(arguments[0]),
                Integer.parseInt(arguments[1]),
                Boolean.parseBoolean(arguments[2]),
                Double.parseDouble(arguments[3]),
                Path.of(arguments[4]));
        new ObjectMapper().writeValue(Path.of(arguments[5]).toFile(), trial.run());
    }

    List<String> arguments() {
        return List.of(workload.name(), "" + tasks, "" + aligned, "" + scale, folder.toString());
    }

    /** Runs in this process. */
    Measurement run() throws Exception {
        PreparedTopic topic = new PreparedTopic(workload, aligned, scale);
        System.gc();
        List<DrivenTask> running = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(tasks);
        Cost cost;
        try {
            start(topic, running);
            play(0, WARM_UP_COMMITS, running, threads);
            Cost start = Cost.soFar();
            play(WARM_UP_COMMITS, SinkWorkload.COMMITS, running, threads);
            cost = onceQuiet().minus(start);
        } finally {
            threads.shutdownNow();
            running.forEach(DrivenTask::close);
        }
        long records = (long) (SinkWorkload.COMMITS - WARM_UP_COMMITS) * Workload.eventsPerCommit(scale);
        return new Measurement(cost, records, check(topic.expected()));
    }

    private void start(PreparedTopic topic, List<DrivenTask> into) throws ReflectiveOperationException {
        WeirSinkConnector connector = new WeirSinkConnector();
        connector.start(settings());
        for (Map<String, String> settings : connector.taskConfigs(tasks)) {
            List<TopicPartition> partitions = IntStream.range(0, SinkWorkload.SLOTS)
                    .filter(partition -> partition % tasks == into.size())
                    .mapToObj(partition -> new TopicPartition(PreparedTopic.NAME, partition))
                    .toList();
            SinkTask task = (SinkTask) connector.taskClass().getConstructor().newInstance();
            into.add(new DrivenTask(task, settings, topic, partitions));
        }
    }

    private Map<String, String> settings() {
        return Map.of(
                "name", "benchmark",
                "consumer.override.isolation.level", "read_committed",
                "weir.warehouse", Trial.warehouse(folder).toString(),
                "weir.cache.dir", folder.resolve("cache").toString(),
                "weir.commit.interval.ms", "3600000",
                "weir.primary-key", workload.shape().keyColumn(),
                "weir.columns",
                        workload.shape().fields().stream().map(Object::toString).collect(Collectors.joining(", ")),
                "weir.options.bucket", "" + SinkWorkload.SLOTS,
                "weir.options.merge-engine", workload.mergeEngine());
    }

    /** Plays the commits {@code from} (included) to {@code to} (excluded), and flushes until all rows are visible. */
    private static void play(int from, int to, List<DrivenTask> running, ExecutorService threads) throws Exception {
        for (int commit = from; commit < to; commit++) {
            playSideBySide(commit, running, threads);
        }
        while (!running.stream().allMatch(task -> task.hasCommitted(to - 1))) {
            playSideBySide(to - 1, running, threads);
        }
    }

    private static void playSideBySide(int commit, List<DrivenTask> running, ExecutorService threads) throws Exception {
        List<Future<?>> playing = new ArrayList<>();
        running.forEach(task -> playing.add(threads.submit(() -> task.play(commit))));
        for (Future<?> task : playing) {
            task.get();
        }
    }

    /** The CPU time includes the compactions that are running or due. The wall time ends here. */
    private static Cost onceQuiet() throws Exception {
        Cost visible = Cost.soFar();
        Cost now = visible;
        Cost before;
        do {
            before = now;
            Thread.sleep(QUIET_MILLIS);
            now = Cost.soFar();
        } while (now.minus(before).cpuSeconds() > QUIET_CPU_SECONDS);
        return new Cost(now.cpuSeconds(), now.jitSeconds(), visible.wallSeconds());
    }

    private Digest check(Digest expected) {
        boolean staged =
                Files.exists(Trial.warehouse(folder).resolve("default.db/" + PreparedTopic.NAME + "/weir/inbox"));
        if (staged != (tasks > 1 && !aligned)) {
            throw new CheckFailure("%s staged %s.".formatted(this, staged ? "rows" : "nothing"));
        }
        try (Warehouse warehouse = Weir.open(Trial.warehouse(folder).toString())) {
            Digest digest = WeirEngine.digest(warehouse.table("default." + PreparedTopic.NAME));
            if (!digest.equals(expected)) {
                throw new CheckFailure("%s ended on %s, not %s.".formatted(this, digest, expected));
            }
            return digest;
        }
    }

    @Override
    public String toString() {
        return "%s-%s %s".formatted(workload, tasks, aligned ? "aligned" : "unaligned");
    }
}
