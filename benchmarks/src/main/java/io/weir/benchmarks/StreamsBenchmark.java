package io.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.weir.benchmarks.StreamsTrial.Recipe;
import io.weir.benchmarks.StreamsTrial.Result;
import io.weir.demo.stack.LoneBroker;
import io.weir.demo.stack.Project;
import io.weir.store.data.Batch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Deduplicates clicks in Kafka Streams on a real broker, with Weir and with a RocksDB store. */
public final class StreamsBenchmark {
    private static final int EVENTS = 6_000_000;
    private static final int PARTITIONS = 4;
    private static final int LATER_EVENTS = 100;
    private static final long SPAN_MILLIS = Duration.ofHours(20).toMillis();
    private static final String INPUT = "clicks";
    private static final List<String> FLAGS = List.of(
            "-XX:+UseParallelGC",
            "-XX:-UseDynamicNumberOfCompilerThreads",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error");

    private final LoneBroker kafka;
    private final Admin admin;
    private final Path work;
    private final FreshJvm jvm;
    private final int events;
    private final long start = System.currentTimeMillis() - SPAN_MILLIS;
    private final Events repeating;
    private long sent;

    /** A run over the whole input, and a restart from an empty disk. */
    private record Run(Result whole, Result restart) {
        double perMillion(double timedSeconds) {
            // A smoke run may have read everything before it could be paused.
            return timedSeconds * 1e6 / Math.max(1, whole.timedRecords());
        }
    }

    private record Sides(List<Run> weir, List<Run> peer) {}

    private StreamsBenchmark(LoneBroker kafka, Admin admin, Path work, ProgramOptions options) {
        this.kafka = kafka;
        this.admin = admin;
        this.work = work;
        events = Math.max(1000, (int) (EVENTS * options.scale()));
        jvm = new FreshJvm(FLAGS).with(List.of("-Xmx" + options.heap()));
        repeating = Events.coldClicks(filling());
    }

    /** The property {@code weir.workload} names one peer's workload, or several with commas, which then share Weir's runs. */
    public static void main(String[] args) throws Exception {
        ProgramOptions options = ProgramOptions.parse(args, 3);
        List<String> workloads = List.of(System.getProperty("weir.workload").split(",", -1));
        Path work = Files.createTempDirectory(
                Files.createDirectories(Path.of(System.getProperty("weir.benchmarks.work"))), "streams");
        try (LoneBroker kafka = new LoneBroker(Project.locate());
                Admin admin =
                        Admin.create(Map.of("bootstrap.servers", kafka.broker().address()))) {
            StreamsBenchmark benchmark = new StreamsBenchmark(kafka, admin, work, options);
            Map<Recipe, List<Run>> runs = benchmark.compare(
                    workloads.stream().map(StreamsBenchmark::peerOf).distinct().toList(), options.runs());
            workloads.forEach(workload -> options.print(benchmark.report(workload, runs)));
        } finally {
            Folders.delete(work);
        }
    }

    /** The distinct clicks that come first, and are not timed. */
    private int filling() {
        return events - events / 3;
    }

    private static Recipe peerOf(String workload) {
        return workload.endsWith("-kv") ? Recipe.KEY_VALUE_STORE : Recipe.WINDOW_STORE;
    }

    private Map<Recipe, List<Run>> compare(List<Recipe> peers, int count) throws Exception {
        kafka.topics().create(INPUT, PARTITIONS);
        send(Events.unique(Shape.CLICK), filling());
        send(repeating, events / 3);
        Map<Recipe, List<Run>> runs = new EnumMap<>(Recipe.class);
        Stream.concat(Stream.of(Recipe.WEIR), peers.stream()).forEach(recipe -> runs.put(recipe, new ArrayList<>()));
        for (int i = 0; i < count; i++) {
            Map<Recipe, Result> wholes = new EnumMap<>(Recipe.class);
            for (Recipe recipe : runs.keySet()) {
                wholes.put(recipe, whole(recipe, i));
            }
            requireEqual(wholes);
            // Not to a second topic: while one input is empty, Streams formats a message for each record of the other.
            send(repeating, LATER_EVENTS);
            Map<Recipe, Result> restarts = new EnumMap<>(Recipe.class);
            for (Recipe recipe : runs.keySet()) {
                restarts.put(recipe, restart(recipe, i));
            }
            requireEqual(restarts);
            runs.forEach((recipe, list) ->
                    list.add(new Run(requireNonNull(wholes.get(recipe)), requireNonNull(restarts.get(recipe)))));
        }
        return runs;
    }

    private void send(Events clicks, int count) throws ExecutionException, InterruptedException {
        try (KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", kafka.broker().address(), "batch.size", 1 << 18, "linger.ms", 100),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            AtomicReference<Future<?>> last = new AtomicReference<>();
            clicks.next(count, batch -> records(batch).forEach(record -> last.set(producer.send(record))));
            requireNonNull(last.get()).get();
        }
    }

    private Result whole(Recipe recipe, int number) throws IOException, InterruptedException {
        String id = recipe + "-" + number;
        kafka.topics().create(id + "-out", PARTITIONS);
        return trial(recipe, id, sent, filling());
    }

    private Result restart(Recipe recipe, int number) throws Exception {
        String id = recipe + "-" + number;
        Result result = trial(recipe, id, LATER_EVENTS, 0);
        admin.deleteTopics(List.of(id + "-out", id + "-seen-changelog")).all().get();
        Folders.delete(work.resolve(id));
        return result;
    }

    /** Each starts without state or cache on its disk. */
    private Result trial(Recipe recipe, String id, long records, long filling)
            throws IOException, InterruptedException {
        Path folder = work.resolve(id);
        Path state = Files.createDirectories(folder.resolve("state"));
        List<String> arguments = List.of(
                recipe.name(),
                kafka.broker().address(),
                id,
                INPUT,
                Long.toString(records),
                Long.toString(filling),
                state.toString(),
                folder.resolve("lake").toString());
        Result result = jvm.run(id, StreamsTrial.class, arguments, folder, Result.class);
        Folders.delete(state);
        System.err.println(id + ": " + result);
        return result;
    }

    /** As JSON, keyed by click, with times that rise evenly to the present. */
    private List<ProducerRecord<byte[], byte[]>> records(Batch clicks) {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (int row = 0; row < clicks.size(); row++) {
            long time = start + SPAN_MILLIS * Math.min(sent++, events) / events;
            StringBuilder json = new StringBuilder();
            for (int i = 0; i < clicks.fields().size(); i++) {
                String name = clicks.fields().get(i).name();
                Object value =
                        name.equals("event_time") ? time : clicks.column(i).get(row);
                String quote = value instanceof String ? "\"" : "";
                json.append(i == 0 ? "{\"" : ",\"")
                        .append(name)
                        .append("\":")
                        .append(quote)
                        .append(value)
                        .append(quote);
            }
            byte[] key = String.valueOf(clicks.column(0).get(row)).getBytes(UTF_8);
            records.add(new ProducerRecord<>(
                    INPUT, null, time, key, json.append('}').toString().getBytes(UTF_8)));
        }
        return records;
    }

    private static void requireEqual(Map<Recipe, Result> results) {
        long outputs = results.values().stream()
                .map(result -> List.of(result.winners(), result.digest()))
                .distinct()
                .count();
        if (outputs > 1) {
            throw new CheckFailure("The outputs differ: %s.".formatted(results));
        }
    }

    private ObjectNode report(String workload, Map<Recipe, List<Run>> runs) {
        Recipe peer = peerOf(workload);
        Sides sides = new Sides(requireNonNull(runs.get(Recipe.WEIR)), requireNonNull(runs.get(peer)));
        ObjectNode report = JsonNodeFactory.instance
                .objectNode()
                .put("workload", workload)
                .put("peer", "rocksdb-" + peer.name().toLowerCase(Locale.ROOT).replace('_', '-'));
        add(
                report,
                sides,
                "cpu_s_per_m",
                "cpu_ratio",
                run -> run.perMillion(run.whole.timed().cpuSeconds()));
        add(
                report,
                sides,
                "wall_s_per_m",
                "wall_ratio",
                run -> run.perMillion(run.whole.timed().wallSeconds()));
        add(
                report,
                sides,
                "whole_cpu_s",
                "whole_cpu_ratio",
                run -> run.whole.cost().cpuSeconds());
        add(
                report,
                sides,
                "whole_cpu_with_jit_s",
                "cpu_ratio_with_jit",
                run -> run.whole.cost().cpuSeconds() + run.whole.cost().jitSeconds());
        add(report, sides, "first_output_s", "first_output_ratio", run -> run.restart.firstOutputSeconds());
        if (sides.weir.get(0).whole.peakAnonymousMib() > 0) {
            add(report, sides, "peak_anon_mib", "memory_ratio", run -> run.whole.peakAnonymousMib());
        }
        return report;
    }

    private static void add(ObjectNode report, Sides sides, String name, String ratio, ToDoubleFunction<Run> figure) {
        BigDecimal weir = ProgramOptions.median(sides.weir, figure);
        BigDecimal peer = ProgramOptions.median(sides.peer, figure);
        report.put("weir_" + name, weir)
                .put("peer_" + name, peer)
                .put(ratio, Report.rounded(peer.doubleValue() / weir.doubleValue()));
    }
}
