package io.weir.benchmarks;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.weir.demo.stack.Await;
import io.weir.store.Weir;
import io.weir.store.api.At;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Table;
import io.weir.store.api.Warehouse;
import io.weir.store.data.Field;
import io.weir.streams.DedupWindow;
import io.weir.streams.FirstRow;
import io.weir.streams.RowMapper;
import io.weir.streams.WeirTable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.apache.kafka.streams.state.WindowStore;
import org.apache.kafka.streams.state.WindowStoreIterator;
import org.jspecify.annotations.Nullable;

/** One run of the deduplicating topology, in a JVM of its own. Only the processor differs between the recipes. */
final class StreamsTrial {
    private static final Duration WINDOW = Duration.ofHours(24);
    private static final Duration SAMPLE = Duration.ofMillis(200);
    private static final String STORE = "seen";

    private final AtomicLong read = new AtomicLong();
    private final AtomicLong winners = new AtomicLong();
    private final AtomicLong digest = new AtomicLong();
    private final CRC32C checksum = new CRC32C();
    private volatile @Nullable Cost atFirstRecord;
    private volatile double firstOutputSeconds;
    private long peakAnonymousKib;

    /** The ways to remember keys. */
    enum Recipe {
        WEIR,
        WINDOW_STORE,
        KEY_VALUE_STORE
    }

    /**
     * What a run saw.
     *
     * @param cost from the first record until the state is durable and the application has closed
     * @param timed the part of that after the store was filled
     * @param firstOutputSeconds from the JVM's start
     */
    record Result(
            Cost cost,
            Cost timed,
            long timedRecords,
            long winners,
            long digest,
            double peakAnonymousMib,
            double firstOutputSeconds) {}

    /**
     * @param filling how many of them only fill the store
     */
    private record Input(String topic, long records, long filling) {}

    /**
     * Takes a recipe, a broker, the application's id, its input, the records to read, how many of them are not timed,
     * two folders and a result file.
     */
    public static void main(String[] args) throws IOException {
        Result result = new StreamsTrial()
                .run(
                        Recipe.valueOf(args[0]),
                        settings(args[1], args[2], args[6]),
                        new Input(args[3], Long.parseLong(args[4]), Long.parseLong(args[5])),
                        args[7]);
        new ObjectMapper().writeValue(new File(args[8]), result);
    }

    private static Properties settings(String broker, String id, String stateFolder) {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "bootstrap.servers",
                broker,
                "application.id",
                id,
                "state.dir",
                stateFolder,
                "commit.interval.ms",
                "10000",
                "enable.metrics.push",
                "false",
                // A restart then waits for no session to end.
                "main.consumer.group.instance.id",
                "only"));
        return settings;
    }

    private Result run(Recipe recipe, Properties settings, Input input, String lake) throws IOException {
        String id = settings.getProperty("application.id");
        StreamsBuilder builder = new StreamsBuilder();
        KStream<byte[], byte[]> clicks = builder.stream(
                        input.topic, Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
                .peek((key, value) -> noteInput());
        deduplicate(recipe, builder, clicks, lake)
                .peek((key, value) -> noteOutput(value))
                .to(id + "-out", Produced.with(Serdes.ByteArray(), Serdes.ByteArray()));
        Cost filled;
        long readBefore;
        try (KafkaStreams streams = new KafkaStreams(builder.build(), settings)) {
            streams.start();
            if (input.filling > 0) {
                await(streams, () -> read.get() >= input.filling);
                streams.pause();
                Await.sleep(SAMPLE);
                awaitStored(streams, recipe, lake);
            }
            filled = Cost.soFar();
            readBefore = read.get();
            streams.resume();
            await(streams, () -> read.get() >= input.records);
            awaitStored(streams, recipe, lake);
        }
        Cost end = Cost.soFar();
        return new Result(
                end.minus(requireNonNull(atFirstRecord)),
                end.minus(filled),
                input.records - readBefore,
                winners.get(),
                digest.get(),
                peakAnonymousKib / 1024.0,
                firstOutputSeconds);
    }

    /** Weir writes its table later than it forwards, and that work belongs to the records that caused it. */
    private void awaitStored(KafkaStreams streams, Recipe recipe, String lake) throws IOException {
        if (recipe == Recipe.WEIR) {
            try (Warehouse warehouse = Weir.open(lake)) {
                Table table = warehouse.table("clicks");
                await(
                        streams,
                        () -> table.snapshot(At.LATEST)
                                        .map(Snapshot::storedRows)
                                        .orElse(0L)
                                >= winners.get());
            }
        }
    }

    private static KStream<byte[], byte[]> deduplicate(
            Recipe recipe, StreamsBuilder builder, KStream<byte[], byte[]> clicks, String lake) {
        if (recipe == Recipe.WEIR) {
            String columns = Shape.CLICK.fields().stream().map(Field::toString).collect(Collectors.joining(", "));
            return clicks.processValues(
                    FirstRow.<byte[], byte[]>in(WeirTable.at(lake + "/default.db/clicks"), RowMapper.json(columns))
                            .named(STORE)
                            .createIfAbsent(Shape.CLICK.keyColumn())
                            .timeField("event_time")
                            .window(DedupWindow.sinceFirstSeen(WINDOW)));
        }
        builder.addStateStore(
                recipe == Recipe.WINDOW_STORE
                        ? Stores.windowStoreBuilder(
                                Stores.persistentWindowStore(STORE, WINDOW, WINDOW, false),
                                Serdes.ByteArray(),
                                Serdes.Long())
                        : Stores.keyValueStoreBuilder(
                                Stores.persistentKeyValueStore(STORE), Serdes.ByteArray(), Serdes.Long()));
        return clicks.processValues(() -> new RocksDbRecipe(recipe), STORE);
    }

    private void await(KafkaStreams streams, BooleanSupplier isDone) throws IOException {
        do {
            if (streams.state().hasStartedOrFinishedShuttingDown()) {
                throw new CheckFailure("The application has failed.");
            }
            Await.sleep(SAMPLE);
            Path status = Path.of("/proc/self/status");
            for (String line : Files.exists(status) ? Files.readAllLines(status) : List.<String>of()) {
                if (line.startsWith("RssAnon:")) {
                    peakAnonymousKib = Math.max(peakAnonymousKib, Long.parseLong(line.replaceAll("\\D", "")));
                }
            }
        } while (!isDone.getAsBoolean());
    }

    private void noteInput() {
        if (read.getAndIncrement() == 0) {
            try {
                atFirstRecord = Cost.soFar();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void noteOutput(byte[] value) {
        if (winners.getAndIncrement() == 0) {
            firstOutputSeconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1e3;
        }
        checksum.reset();
        checksum.update(value);
        digest.addAndGet(checksum.getValue());
    }

    /** The usual processor over a persistent store. The key-value form is spared its purge. */
    private static final class RocksDbRecipe implements FixedKeyProcessor<byte[], byte[], byte[]> {
        private final Recipe recipe;
        private Consumer<FixedKeyRecord<byte[], byte[]>> step = record -> {};

        RocksDbRecipe(Recipe recipe) {
            this.recipe = recipe;
        }

        @Override
        public void init(FixedKeyProcessorContext<byte[], byte[]> context) {
            Predicate<FixedKeyRecord<byte[], byte[]>> wins = recipe == Recipe.WINDOW_STORE
                    ? inWindows(context.getStateStore(STORE))
                    : byKey(context.getStateStore(STORE));
            step = record -> {
                if (wins.test(record)) {
                    context.forward(record);
                }
            };
        }

        @Override
        public void process(FixedKeyRecord<byte[], byte[]> record) {
            step.accept(record);
        }

        private static Predicate<FixedKeyRecord<byte[], byte[]>> inWindows(WindowStore<byte[], Long> store) {
            return record -> {
                long time = record.timestamp();
                try (WindowStoreIterator<Long> earlier =
                        store.fetch(record.key(), time - WINDOW.toMillis() + 1, time + WINDOW.toMillis() - 1)) {
                    if (earlier.hasNext()) {
                        return false;
                    }
                }
                store.put(record.key(), time, time);
                return true;
            };
        }

        private static Predicate<FixedKeyRecord<byte[], byte[]>> byKey(KeyValueStore<byte[], Long> store) {
            return record -> {
                Long first = store.get(record.key());
                boolean wins = first == null || Math.abs(record.timestamp() - first) >= WINDOW.toMillis();
                if (wins) {
                    store.put(record.key(), record.timestamp());
                }
                return wins;
            };
        }
    }
}
