package io.weir.it.streams;

import io.weir.demo.stack.Await;
import io.weir.store.Weir;
import io.weir.store.api.Env;
import io.weir.store.api.Storage;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import io.weir.streams.DedupWindow;
import io.weir.streams.FirstRow;
import io.weir.streams.RowMapper;
import io.weir.streams.WeirTable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/**
 * Deduplicates clicks, and halts at a chosen point until the test kills it or lets it go on. The test speaks to it through
 * files in its temporary folder.
 */
public final class FaultyApplication {
    static final String HALTED = "HALTED";
    static final String IN_COMMIT = "IN_COMMIT";
    static final String PRODUCER = "PRODUCER ";
    static final String GO = "go";
    static final String HOLD_COMMIT = "hold-commit";
    static final String OUTAGE = "outage";
    static final String TABLE = "clicks";

    private static final int WINNERS_BEFORE_FAULT = 60;

    private final Fault fault;
    private final Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    private final AtomicBoolean hasHalted = new AtomicBoolean();
    private final AtomicBoolean losesNextReply = new AtomicBoolean();
    private final AtomicInteger winners = new AtomicInteger();

    enum Fault {
        NONE,
        BEFORE_FORWARD,
        AFTER_FORWARD,
        BEFORE_SNAPSHOT,
        AFTER_SNAPSHOT,
        IN_RESTORE,
        BEFORE_CLOSE
    }

    private FaultyApplication(Fault fault) {
        this.fault = fault;
    }

    /** Takes a fault, a broker, an application id, a guarantee, a warehouse, and a name for this member of the group. */
    public static void main(String[] args) {
        new FaultyApplication(Fault.valueOf(args[0])).run(args[1], args[2], args[3], args[4], args[5]);
    }

    static FirstRow<String, byte[]> firstRow(WeirTable table) {
        return FirstRow.<String, byte[]>in(table, RowMapper.json("id STRING, n BIGINT, ts TIMESTAMP(3)"))
                .named("first")
                .createIfAbsent("id")
                .timeField("ts")
                .window(DedupWindow.sinceFirstSeen(Duration.ofHours(24)))
                .snapshotInterval(Duration.ofMillis(400));
    }

    static Properties settings(String broker, String id, String guarantee, Path folder, String member) {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "bootstrap.servers", broker,
                "application.id", id,
                "processing.guarantee", guarantee,
                "state.dir", folder.resolve("state").toString(),
                "commit.interval.ms", "300",
                "num.standby.replicas", "1",
                "enable.metrics.push", "false",
                "producer.transaction.timeout.ms", "120000",
                "consumer.fetch.max.wait.ms", "100"));
        // A member that comes back under its name need not wait for its old session to end.
        settings.putAll(Map.of(
                "main.consumer.group.instance.id", member,
                "main.consumer.session.timeout.ms", "4000",
                "main.consumer.heartbeat.interval.ms", "300"));
        return settings;
    }

    private void run(String broker, String id, String guarantee, String location, String member) {
        Warehouse warehouse = Weir.open(faulty(Weir.storage(location)), Env.system());
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(id + "-in", Consumed.with(Serdes.String(), Serdes.ByteArray()))
                .processValues(firstRow(WeirTable.in(warehouse, TABLE, Map.of())))
                .processValues(Downstream::new)
                .to(id + "-out", Produced.with(Serdes.String(), Serdes.ByteArray()));
        KafkaStreams streams =
                new KafkaStreams(builder.build(), settings(broker, id, guarantee, folder, member), new Clients());
        streams.setGlobalStateRestoreListener(new Restores());
        streams.setStateListener((state, old) -> {
            if (state == KafkaStreams.State.ERROR) {
                Runtime.getRuntime().halt(1);
            }
        });
        streams.start();
        String said = "";
        while (fault != Fault.BEFORE_CLOSE || !Files.exists(folder.resolve(GO))) {
            String tasks = streams.metadataForLocalThreads().stream()
                    .map(thread -> "TASKS active=%s standby=%s"
                            .formatted(
                                    thread.activeTasks().size(),
                                    thread.standbyTasks().size()))
                    .collect(Collectors.joining());
            if (!tasks.equals(said)) {
                System.out.println(tasks);
                said = tasks;
            }
            pause(100);
        }
        streams.close();
        System.exit(0);
    }

    private void haltAt(Fault point) {
        if (point == fault && !hasHalted.getAndSet(true)) {
            pause(400); // The producer sends what it holds.
            sayAndWait(HALTED);
            pause(200); // A close begins before the stream thread goes on.
        }
    }

    private void sayAndWait(String line) {
        System.out.println(line);
        while (!Files.exists(folder.resolve(GO))) {
            pause(20);
        }
    }

    private Storage faulty(Storage real) {
        return (Storage) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, args) -> {
                    if (!method.getName().equals("location") && Files.exists(folder.resolve(OUTAGE))) {
                        losesNextReply.set(true);
                        throw new WeirException(WeirException.Kind.UNAVAILABLE, "The storage is down.");
                    }
                    boolean isSnapshot = method.getName().equals("putIfAbsent")
                            && args[0].toString().contains("/snapshot/snapshot-");
                    try {
                        haltAt(isSnapshot ? Fault.BEFORE_SNAPSHOT : null);
                        Object result = method.invoke(real, args);
                        haltAt(isSnapshot ? Fault.AFTER_SNAPSHOT : null);
                        if (isSnapshot && losesNextReply.getAndSet(false)) {
                            throw new WeirException(WeirException.Kind.UNAVAILABLE, "The reply was lost.");
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private static void pause(long millis) {
        Await.sleep(Duration.ofMillis(millis));
    }

    private final class Clients extends DefaultKafkaClientSupplier {
        @Override
        public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
            System.out.println(PRODUCER + config.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG));
            return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()) {
                @Override
                public void commitTransaction() {
                    if (Files.exists(folder.resolve(HOLD_COMMIT))) {
                        sayAndWait(IN_COMMIT);
                    }
                    super.commitTransaction();
                }
            };
        }
    }

    private final class Downstream implements FixedKeyProcessor<String, byte[], byte[]> {
        private FixedKeyProcessorContext<String, byte[]> context;

        @Override
        public void init(FixedKeyProcessorContext<String, byte[]> newContext) {
            context = newContext;
        }

        @Override
        public void process(FixedKeyRecord<String, byte[]> record) {
            boolean isDue = winners.incrementAndGet() == WINNERS_BEFORE_FAULT;
            if (isDue) {
                haltAt(Fault.BEFORE_FORWARD);
            }
            context.forward(record);
            if (isDue) {
                haltAt(Fault.AFTER_FORWARD);
                haltAt(Fault.BEFORE_CLOSE);
            }
        }
    }

    private final class Restores implements StateRestoreListener {
        @Override
        public void onRestoreStart(TopicPartition partition, String store, long start, long end) {
            System.out.println("RESTORE " + partition.partition() + " " + start);
        }

        @Override
        public void onBatchRestored(TopicPartition partition, String store, long end, long count) {
            haltAt(Fault.IN_RESTORE);
        }

        @Override
        public void onRestoreEnd(TopicPartition partition, String store, long count) {}
    }
}
