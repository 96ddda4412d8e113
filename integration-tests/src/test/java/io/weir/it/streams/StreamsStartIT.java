package io.weir.it.streams;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.stack.Await;
import io.weir.store.api.At;
import io.weir.store.api.Offset;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import io.weir.store.testing.Row;
import io.weir.streams.FirstRow;
import io.weir.streams.WeirTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Starts on tables that another writer has filled, or that no longer fit their log. */
class StreamsStartIT {
    @TempDir
    Path folder;

    /** An application in this JVM, with an empty state folder. */
    private final class Running implements AutoCloseable {
        private final KafkaStreams streams;
        private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
        private final AtomicBoolean failsNextWinner = new AtomicBoolean();

        Running(Scenario scenario, boolean byBucket) {
            this(scenario, byBucket, Map.of());
        }

        Running(Scenario scenario, boolean byBucket, Map<String, String> moreSettings) {
            FirstRow<String, byte[]> firstRow = FaultyApplication.firstRow(table(scenario));
            StreamsBuilder builder = new StreamsBuilder();
            KStream<String, byte[]> input =
                    builder.stream(scenario.id + "-in", Consumed.with(Serdes.String(), Serdes.ByteArray()));
            (byBucket
                            ? input.repartition(
                                    firstRow.byBucket(Serdes.String(), Serdes.ByteArray(), Scenario.PARTITIONS))
                            : input)
                    .processValues(firstRow)
                    .peek((key, value) -> {
                        if (failsNextWinner.getAndSet(false)) {
                            throw new PassingFailure();
                        }
                    })
                    .to(scenario.id + "-out", Produced.with(Serdes.String(), Serdes.ByteArray()));
            Path state = folder.resolve(UUID.randomUUID().toString());
            Properties settings =
                    FaultyApplication.settings(scenario.broker(), scenario.id, scenario.guarantee, state, "a");
            settings.putAll(moreSettings);
            streams = new KafkaStreams(builder.build(), settings);
            streams.setUncaughtExceptionHandler(cause -> {
                if (cause.getCause() instanceof PassingFailure) {
                    return StreamThreadExceptionResponse.REPLACE_THREAD;
                }
                failure.complete(cause);
                return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            });
            streams.start();
        }

        void await(String what, BooleanSupplier condition) {
            Await.until(what, () -> failure.isDone() || condition.getAsBoolean());
            assertThat(failure).isNotDone();
        }

        @Override
        public void close() {
            streams.close();
        }
    }

    private static final class PassingFailure extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Counts the bytes that the application's consumers fetch from the log. */
    public static final class Meter implements ConsumerInterceptor<byte[], byte[]> {
        static final AtomicLong BYTES = new AtomicLong();

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            for (ConsumerRecord<byte[], byte[]> record : records) {
                BYTES.addAndGet(record.topic().endsWith("-changelog") ? record.value().length : 0);
            }
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    @Test
    void theApplicationsInterceptorsSeeTheLogAsArrays() throws Exception {
        try (Scenario scenario = Scenario.local(SharedBroker.KAFKA, StreamsConfig.AT_LEAST_ONCE, folder)) {
            scenario.feed();
            try (Running running =
                    new Running(scenario, false, Map.of("consumer.interceptor.classes", Meter.class.getName()))) {
                running.await(
                        "all winners are out and archived", () -> scenario.isAllOut() && scenario.isAllArchived());
            }
            scenario.verify();
            assertThat(Meter.BYTES).hasPositiveValue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {StreamsConfig.AT_LEAST_ONCE, StreamsConfig.EXACTLY_ONCE_V2})
    void takesOverASinksTableWithRowsInLevelZero(String guarantee) throws Exception {
        try (Scenario scenario = Scenario.local(SharedBroker.KAFKA, guarantee, folder)) {
            Table table = scenario.warehouse.create(
                    FaultyApplication.TABLE,
                    Schema.parse("id STRING, n BIGINT, ts TIMESTAMP(3), ts_day STRING")
                            .withPrimaryKey("ts_day", "id")
                            .withPartitionKeys("ts_day"),
                    Map.of(
                            "merge-engine",
                            "first-row",
                            "changelog-producer",
                            "lookup",
                            "bucket",
                            "3",
                            "weir.dedup.window",
                            "24h",
                            "weir.dedup.time-field",
                            "ts"));
            try (WriteSession session = scenario.warehouse.session(1 << 20)) {
                Batch rows = new Batch(table.schema().fields());
                IntStream.range(0, 50).forEach(key -> rows.add(RowKind.INSERT, scenario.preload(key)));
                TableWriter sink = session.writer(table, table.progress("sink"));
                sink.write(rows);
                sink.commit(Map.of("clicks-0", new Offset(50, -1)));
            }
            scenario.paimon()
                    .with("write-only", "true")
                    .commit(IntStream.range(50, 100)
                            .mapToObj(key -> Row.insert(scenario.preload(key)))
                            .toList());
            assertThat(scenario.paimon().scan())
                    .as("level 0 is hidden from a scan")
                    .hasSize(50);

            catchUp(scenario, true);
            scenario.verify();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {StreamsConfig.AT_LEAST_ONCE, StreamsConfig.EXACTLY_ONCE_V2})
    void aReplacedThreadGoesOnWhereTheDeadOneStopped(String guarantee) throws Exception {
        try (Scenario scenario = Scenario.local(SharedBroker.KAFKA, guarantee, folder);
                Running running = new Running(scenario, false)) {
            BooleanSupplier hasCaughtUp = () -> scenario.isAllOut() && scenario.isAllArchived();
            scenario.feed();
            running.await("the first thread has caught up", hasCaughtUp);

            running.failsNextWinner.set(true);
            scenario.feed();
            running.await("its replacement has caught up", hasCaughtUp);

            assertThat(running.streams.metadataForLocalThreads())
                    .singleElement()
                    .satisfies(thread -> assertThat(thread.threadName()).doesNotEndWith("-1"));
            scenario.verify();
        }
    }

    @Test
    void archivesBeyondAnAbortedTransactionOfManyFetches() throws Exception {
        try (Scenario scenario = Scenario.local(SharedBroker.KAFKA, StreamsConfig.EXACTLY_ONCE_V2, folder)) {
            catchUp(scenario, false);
            try (KafkaProducer<byte[], byte[]> crashed = new KafkaProducer<>(
                    Map.of("bootstrap.servers", scenario.broker(), "transactional.id", scenario.id + "-crashed"),
                    new ByteArraySerializer(),
                    new ByteArraySerializer())) {
                crashed.initTransactions();
                crashed.beginTransaction();
                for (int i = 0; i < 80; i++) {
                    crashed.send(new ProducerRecord<>(scenario.changelog(), 0, new byte[1], new byte[400_000]));
                }
                crashed.flush();
                crashed.abortTransaction();
            }

            catchUp(scenario, false);
            scenario.verify();
        }
    }

    @Test
    void aRecordOfAnotherTasksBucketIsFatal() throws Exception {
        try (Scenario scenario = Scenario.local(SharedBroker.KAFKA, StreamsConfig.AT_LEAST_ONCE, folder)) {
            scenario.warehouse.create(
                    FaultyApplication.TABLE,
                    Schema.parse("id STRING, ts TIMESTAMP(3), ts_day STRING")
                            .withPrimaryKey("ts_day", "id")
                            .withPartitionKeys("ts_day"),
                    Map.of("merge-engine", "first-row", "bucket", "2", "weir.dedup.time-field", "ts"));
            scenario.feed();
            assertFails(scenario, "Put repartition(firstRow.byBucket(...)) before the processor");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {StreamsConfig.AT_LEAST_ONCE, StreamsConfig.EXACTLY_ONCE_V2})
    void refusesALogThatTheTableCannotContinue(String guarantee) throws Exception {
        try (Scenario scenario = Scenario.local(SharedBroker.KAFKA, guarantee, folder)) {
            catchUp(scenario, false);
            long early = scenario.snapshot();
            catchUp(scenario, false);
            for (int partition = 0; partition < Scenario.PARTITIONS; partition++) {
                RecordsToDelete archived = RecordsToDelete.beforeOffset(scenario.archived(partition) - 1);
                scenario.admin
                        .deleteRecords(Map.of(new TopicPartition(scenario.changelog(), partition), archived))
                        .all()
                        .get();
            }
            scenario.verify();

            scenario.table().maintenance().rollBack(new At.SnapshotId(early));
            assertFails(scenario, "it needs the log from offset", "holds offsets", "rolled back", "forgetLog()");

            deleteLog(scenario);
            assertFails(scenario, "it has archived offset", "forgetLog()");

            // Streams has made it again if it has rebalanced.
            if (!hasLog(scenario)) {
                SharedBroker.KAFKA.topics().create(scenario.changelog(), Scenario.PARTITIONS);
            }
            assertFails(scenario, "it has archived offset", "holds offsets 0 to 0", "recreated", "forgetLog()");

            table(scenario).forgetLog();
            try (Running running = new Running(scenario, false)) {
                running.await("it accepts the new log", () -> running.streams.state() == KafkaStreams.State.RUNNING);
            }

            NewPartitions more = NewPartitions.increaseTo(Scenario.PARTITIONS + 1);
            scenario.admin
                    .createPartitions(Map.of(scenario.id + "-in", more, scenario.changelog(), more))
                    .all()
                    .get();
            assertFails(scenario, "made for 2 input partitions, and there are now 3", "seedFrom");
        }
    }

    private static void deleteLog(Scenario scenario) throws Exception {
        scenario.admin.deleteTopics(List.of(scenario.changelog())).all().get();
        Await.until("the log is gone", () -> !hasLog(scenario));
    }

    private static boolean hasLog(Scenario scenario) {
        return scenario.admin
                .listTopics()
                .names()
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .contains(scenario.changelog());
    }

    private void catchUp(Scenario scenario, boolean byBucket) {
        scenario.feed();
        try (Running running = new Running(scenario, byBucket)) {
            running.await("all winners are out and archived", () -> scenario.isAllOut() && scenario.isAllArchived());
        }
    }

    private void assertFails(Scenario scenario, String... message) throws Exception {
        try (Running running = new Running(scenario, false)) {
            Throwable failure = running.failure.get(5, TimeUnit.MINUTES);
            Stream.of(message).forEach(assertThat(failure)::hasStackTraceContaining);
        }
    }

    private static WeirTable table(Scenario scenario) {
        return WeirTable.at(scenario.location + "/default.db/clicks");
    }
}
