package io.weir.it;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.stack.Await;
import io.weir.demo.stack.Cluster;
import io.weir.demo.stack.Connector;
import io.weir.demo.stack.Project;
import io.weir.demo.stack.Worker;
import io.weir.s3.stub.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Exactly once on two workers that are killed and frozen in turn. {@code -Dweir.faults=20} makes the full run, and
 * {@code -Dweir.seed=N} gives other records and faults. The workers' logs are left in {@code target/faults}.
 *
 * <p>It runs alone. Its traffic and commits follow the clock, so the more others slow it down, the more work it makes.
 */
@Tag("alone")
class FaultsIT {
    private static final long SEED = Long.getLong("weir.seed", 1);
    private static final int FAULTS = Integer.getInteger("weir.faults", 2);
    private static final int TASKS = 4;
    private static final int PARTITIONS = 12;
    private static final int COMMIT_INTERVAL_MILLIS = 1000;
    private static final String TOPIC = "changes";
    private static final List<String> KEYED = List.of("fixed", "dynamic", "inputs");
    private static final String APPEND = "events";

    private static final Connector SINK = new Connector(
            "faults",
            Map.ofEntries(
                    entry("connector.class", "io.weir.connect.sink.WeirSinkConnector"),
                    entry("tasks.max", "" + TASKS),
                    entry("topics", TOPIC),
                    entry("weir.route-field", "target"),
                    entry("weir.memory", "32mb"),
                    entry("weir.commit.interval.ms", "" + COMMIT_INTERVAL_MILLIS),
                    entry("weir.table.default.fixed.options.bucket", "8"),
                    entry("weir.table.default.dynamic.options.dynamic-bucket.initial-buckets", "8"),
                    entry("weir.table.default.inputs.options.bucket", "8"),
                    entry("weir.table.default.inputs.options.changelog-producer", "input")));

    private enum Fault {
        KILL,
        FREEZE
    }

    private final Traffic traffic = new Traffic(TOPIC, KEYED, APPEND, SEED);

    @Test
    void onLocalDisk(@TempDir Path warehouse) throws IOException {
        run("local", warehouse.toString(), Map.of(), new Random(SEED));
        assertExact(name -> new PaimonTable(warehouse.resolve("default.db").resolve(name)));
    }

    @Test
    void onS3() throws IOException {
        try (S3Server s3 = S3Server.start()) {
            String warehouse = s3.newWarehouse();
            run("s3", warehouse, s3.environment(), new Random(~SEED));
            assertExact(name -> new PaimonTable(warehouse + "/default.db/" + name, s3.hadoopConfiguration()));
        }
    }

    private void run(String name, String warehouse, Map<String, String> environment, Random random) throws IOException {
        try (Cluster cluster = new Cluster(Project.locate(), environment)) {
            cluster.start();
            try {
                Worker first = cluster.workers().get(0);
                cluster.topics().create(TOPIC, PARTITIONS);
                first.deploy(SINK.with("weir.warehouse", warehouse));
                injectFaults(cluster, random);
                first.await("the lag is zero", () -> cluster.topics().lag(SINK) == 0);
                assertThat(first.failure(SINK)).isEmpty();
            } finally {
                keepLogs(name, cluster.workers());
            }
        }
    }

    private void injectFaults(Cluster cluster, Random random) {
        List<Fault> faults = new ArrayList<>();
        while (faults.size() < FAULTS) {
            faults.add(Fault.values()[faults.size() % 2]);
        }
        Collections.shuffle(faults, random);
        try (Feeder feeder = new Feeder(cluster.topics(), traffic)) {
            for (int i = 0; i < FAULTS; i++) {
                awaitBothAtWork(cluster, feeder);
                Await.sleep(Duration.ofMillis(random.nextInt(COMMIT_INTERVAL_MILLIS)));
                int victim = random.nextInt(2);
                System.out.printf(
                        "Fault %s: %s worker %s, after %s records%n", i + 1, faults.get(i), victim, traffic.count());
                inject(faults.get(i), cluster, feeder, victim, random.nextBoolean());
            }
            awaitBothAtWork(cluster, feeder);
        }
    }

    /** The victim comes back either as soon as its tasks run elsewhere, or once they have committed there. */
    private void inject(Fault fault, Cluster cluster, Feeder feeder, int number, boolean comesBackLate) {
        Worker victim = cluster.workers().get(number);
        Worker survivor = cluster.workers().get(1 - number);
        if (fault == Fault.KILL) {
            victim.kill();
        } else {
            victim.freeze();
        }
        survivor.await(
                "the survivor has all tasks and partitions",
                () -> survivor.runningTasks(SINK) == TASKS && cluster.topics().isSpreadOver(SINK, TASKS));
        if (comesBackLate) {
            feeder.awaitVisible(survivor, SINK);
        }
        if (fault == Fault.KILL) {
            victim.start();
        } else {
            victim.thaw();
        }
        victim.awaitReady();
    }

    private void awaitBothAtWork(Cluster cluster, Feeder feeder) {
        Worker first = cluster.workers().get(0);
        first.await(
                "both workers run tasks",
                () -> cluster.workers().stream().allMatch(worker -> worker.runningTasks(SINK) > 0)
                        && cluster.topics().isSpreadOver(SINK, TASKS));
        feeder.awaitVisible(first, SINK);
    }

    private void assertExact(Function<String, PaimonTable> tables) {
        traffic.assertEachRecordOnce(tables.apply(APPEND));
        for (String name : KEYED) {
            PaimonTable table = tables.apply(name);
            traffic.assertLatestRows(name, table);
            if (name.equals("inputs")) {
                traffic.assertInputChangelog(name, table);
            } else {
                traffic.assertLookupChangelog(name, table);
            }
            int staged = table.stagedAfter(0).size();
            assertThat(table.buckets()).containsExactly(0, 1, 2, 3, 4, 5, 6, 7);
            assertThat(staged).as("batches that went through the inbox").isPositive();
            System.out.printf(
                    "Table %s is exact after %s snapshots and %s staged batches%n", name, table.snapshot(), staged);
        }
        System.out.printf("Seed %s: %s records, %s faults, all tables exact%n", SEED, traffic.count(), FAULTS);
    }

    private static void keepLogs(String name, List<Worker> workers) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "faults"));
        for (int i = 0; i < workers.size(); i++) {
            Files.write(
                    folder.resolve(name + "-worker-" + i + ".log"),
                    workers.get(i).log());
        }
    }
}
