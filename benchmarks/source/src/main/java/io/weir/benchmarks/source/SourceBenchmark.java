package io.weir.benchmarks.source;

import io.weir.demo.stack.Await;
import io.weir.demo.stack.Connector;
import io.weir.demo.stack.Json;
import io.weir.demo.stack.Project;
import io.weir.demo.stack.Stack;
import io.weir.demo.stack.TopicCursor;
import io.weir.store.Weir;
import io.weir.store.api.Outcome;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command behind {@code benchmarks/run source}. */
@Command(
        name = "benchmarks/run source",
        description = "Sends a table to Kafka from a worker with 512 MB of heap, and then times single commits.")
public final class SourceBenchmark implements Callable<Integer> {
    private static final Schema ORDERS = Schema.parse(
                    "id BIGINT, customer BIGINT, amount DECIMAL(10, 2), status STRING, placed TIMESTAMP(3)")
            .withPrimaryKey("id");
    private static final List<String> STATUSES = List.of("placed", "paid", "shipped", "returned");
    private static final int RUNS = 4;
    private static final int ROWS_PER_WRITE = 10_000;
    private static final int ROWS_PER_COMMIT = 100;
    private static final int WIRE_HEADER_BYTES = 5;

    private final Random random = new Random(1);

    @Option(names = "--rows", paramLabel = "N", description = "Rows of the table. Default: ${DEFAULT-VALUE}.")
    private int rows = 2_000_000;

    @Option(names = "--commits", paramLabel = "N", description = "Commits to time. Default: ${DEFAULT-VALUE}.")
    private int commits = 200;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Print this text.")
    boolean help;

    private SourceBenchmark() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new SourceBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() {
        if (rows < 1 || commits < 1) {
            System.err.println("--rows and --commits must be at least 1.");
            return 2;
        }
        Map<String, Object> result = new LinkedHashMap<>(Map.of("workload", "source"));
        try (Stack stack = new Stack(Project.locate(), Map.of(), List.of("-XX:TieredStopAtLevel=4"));
                Warehouse warehouse = Weir.open(stack.warehouse().toString());
                WriteSession session = warehouse.session(128 << 20)) {
            load(warehouse.create("orders", ORDERS, Map.of("bucket", "8")), session);
            sendInFull(stack, result);
            stack.worker().clear();
            Table live = warehouse.create("live", ORDERS, Map.of("changelog-producer", "lookup"));
            timeCommits(stack, live, session.writer(live), result);
        }
        if (json) {
            System.out.println(Json.print(result));
        } else {
            result.forEach((name, value) -> System.out.printf("%-20s %s%n", name, value));
        }
        return 0;
    }

    /** Each commit spans all keys' range, so that the read has to merge. */
    private void load(Table table, WriteSession session) {
        try (TableWriter writer = session.writer(table)) {
            Batch batch = new Batch(table.schema().fields());
            for (int run = 0; run < Math.min(RUNS, rows); run++) {
                for (long id = run; id < rows; id += RUNS) {
                    addOrder(batch, id);
                    if (batch.size() == ROWS_PER_WRITE) {
                        writer.write(batch);
                        batch.clear();
                    }
                }
                commit(writer, batch);
            }
        }
        System.err.printf(Locale.ROOT, "Wrote %,d rows.%n", rows);
    }

    private void sendInFull(Stack stack, Map<String, Object> result) {
        Duration cpuBefore = stack.worker().cpuTime();
        long start = System.nanoTime();
        stack.worker().deploy(source("orders"));
        BitSet seen = new BitSet(rows);
        try (TopicCursor topic = new TopicCursor(stack.broker(), "default.orders")) {
            long received = 0;
            while (received < rows) {
                for (var record : receive(stack, topic)) {
                    seen.set(Math.toIntExact(id(record.key())));
                    received++;
                }
            }
            received += topic.readToEnd().size();
            if (received != rows || seen.nextClearBit(0) != rows) {
                throw new IllegalStateException(
                        "Kafka has %s records with %s keys, of %s rows.".formatted(received, seen.cardinality(), rows));
            }
        }
        double cpuSeconds = stack.worker().cpuTime().minus(cpuBefore).toMillis() / 1e3;
        result.put("rows", rows);
        result.put("weir_cpu_s_per_m", Math.round(cpuSeconds * 1e8 / rows) / 100.0);
        result.put("records_per_s", Math.round(rows * 1e9 / (System.nanoTime() - start)));
        System.err.printf(Locale.ROOT, "Kafka has each of the %,d rows once.%n", rows);
    }

    /** From the time that a snapshot bears, which is taken before it is written, until a consumer has all of it. */
    private void timeCommits(Stack stack, Table table, TableWriter writer, Map<String, Object> result) {
        stack.worker().deploy(source("live").with("weir.scan.snapshot-id", "1"));
        updateOrders(table, writer);
        long[] delays = new long[commits];
        try (TopicCursor topic = new TopicCursor(stack.broker(), "default.live")) {
            receiveCommit(stack, topic);
            for (int i = 0; i < commits; i++) {
                // At a random moment, so that commits do not fall in step with the source's polls.
                Await.sleep(Duration.ofMillis(random.nextInt(200)));
                Snapshot snapshot = updateOrders(table, writer);
                receiveCommit(stack, topic);
                delays[i] = Duration.between(snapshot.time(), Clock.systemUTC().instant())
                        .toMillis();
            }
        }
        Arrays.sort(delays);
        result.put("commits", commits);
        result.put("delay_p50_ms", delays[(int) Math.ceil(0.50 * commits) - 1]);
        result.put("delay_p99_ms", delays[(int) Math.ceil(0.99 * commits) - 1]);
    }

    private Snapshot updateOrders(Table table, TableWriter writer) {
        Batch batch = new Batch(table.schema().fields());
        for (int id = 0; id < ROWS_PER_COMMIT; id++) {
            addOrder(batch, id);
        }
        return commit(writer, batch);
    }

    private void addOrder(Batch batch, long id) {
        batch.add(
                RowKind.INSERT,
                id,
                random.nextLong(1_000_000),
                BigDecimal.valueOf(random.nextInt(100_000), 2),
                STATUSES.get(random.nextInt(STATUSES.size())),
                LocalDateTime.ofEpochSecond(1_772_323_200L + id, 0, ZoneOffset.UTC));
    }

    private static Snapshot commit(TableWriter writer, Batch last) {
        writer.write(last);
        last.clear();
        Outcome outcome = writer.commit(Map.of());
        if (outcome instanceof Outcome.Committed committed) {
            return committed.snapshot();
        }
        throw new IllegalStateException("A commit ended as " + outcome);
    }

    private static void receiveCommit(Stack stack, TopicCursor topic) {
        int received = 0;
        while (received < ROWS_PER_COMMIT) {
            received += receive(stack, topic).size();
        }
    }

    private static List<ConsumerRecord<byte[], byte[]>> receive(Stack stack, TopicCursor topic) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        // Polled three times, since a check on the worker would add its own time to a delay.
        stack.worker()
                .await(
                        "more records are in Kafka",
                        () -> IntStream.range(0, 3).anyMatch(i -> records.addAll(topic.poll())));
        return records;
    }

    /** The only field of a key, which Avro writes in zig-zag form. */
    private static long id(byte[] key) {
        long zigZag = 0;
        for (int i = WIRE_HEADER_BYTES; i < key.length; i++) {
            zigZag |= (key[i] & 0x7FL) << (7 * (i - WIRE_HEADER_BYTES));
        }
        return zigZag >>> 1;
    }

    private static Connector source(String table) {
        Map<String, String> config = new HashMap<>();
        config.put("connector.class", "io.weir.connect.source.WeirSourceConnector");
        config.put("weir.warehouse", "${env:WEIR_WAREHOUSE}");
        config.put("weir.tables", table);
        config.put("producer.override.batch.size", "262144");
        for (String converter : List.of("key.converter", "value.converter")) {
            config.put(converter, "io.weir.schema.avro.WeirAvroConverter");
            config.put(converter + ".schema.registry.url", "${env:SCHEMA_REGISTRY_URL}");
        }
        return new Connector(table, config);
    }
}
