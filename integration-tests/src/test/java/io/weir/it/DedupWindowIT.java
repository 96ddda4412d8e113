package io.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.cli.internal.command.Invocation;
import io.weir.cli.internal.command.WeirCommand;
import io.weir.demo.stack.Await;
import io.weir.demo.stack.Json;
import io.weir.demo.stack.Stack;
import io.weir.demo.stack.TopicCursor;
import io.weir.store.Weir;
import io.weir.store.api.At;
import io.weir.store.api.Outcome;
import io.weir.store.api.Warehouse;
import io.weir.streams.DedupWindow;
import io.weir.streams.FirstRow;
import io.weir.streams.RowMapper;
import io.weir.streams.WeirTable;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The dedup window on a real worker, by Kafka's timestamps: several tasks, a restart, a rollback and a handover. */
@ExtendWith(SharedStack.class)
class DedupWindowIT {
    private static final long DAY = Duration.ofDays(1).toMillis();
    private static final int PARTITIONS = 6;
    private static final int KEYS = 300;

    private final Stack stack;
    private final Random random = new Random(1);
    private final long start = Instant.now().truncatedTo(ChronoUnit.DAYS).toEpochMilli() - 5 * DAY;
    private final Map<Integer, List<Long>> firstTimes = new HashMap<>();
    private final List<Long> winners = new ArrayList<>();
    private String topic;
    private long sent;

    DedupWindowIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void keepsWhatASequentialReaderKeeps() {
        Sink sink = deploy("windowed", 3);
        stack.worker().await("each task has partitions", () -> stack.topics().isSpreadOver(sink.connector(), 3));
        sendClicks();
        long early = sink.awaitDrained().table(topic).snapshot();
        sendClicks();
        stack.worker().restartTask(sink.connector(), 1);
        sendClicks();
        sink.awaitDrained();
        assertThat(kept(sink)).isEqualTo(winners);

        try (Warehouse warehouse = Weir.open(sink.connector().config().get("weir.warehouse"))) {
            assertThat(warehouse.table(topic).maintenance().rollBack(new At.SnapshotId(early)))
                    .isInstanceOf(Outcome.Committed.class);
        }
        stack.worker()
                .await("the sink has read the rest again", () -> kept(sink).size() >= winners.size());
        assertThat(kept(sink)).isEqualTo(winners);
    }

    @Test
    void aStreamsApplicationTakesOverWhatTheSinkAndALoadHaveFilled(@TempDir Path state) {
        Sink sink = deploy("handed", 1);
        sendClicks();
        sink.awaitDrained();
        stack.worker().stop(sink.connector());
        loadFirstClicksOfNewKeys(sink);
        int stored = winners.size();
        sendClicks();

        try (KafkaStreams streams = successorOf(sink, state);
                TopicCursor output = new TopicCursor(stack.broker(), topic + "-out")) {
            streams.start();
            Await.until("the new winners are in the table", () -> kept(sink).size() >= winners.size());
            assertThat(output.readToEnd())
                    .extracting(record -> Json.parse(new String(record.value(), UTF_8))
                            .get("n")
                            .asLong())
                    .containsExactlyInAnyOrderElementsOf(winners.subList(stored, winners.size()));
        }
        assertThat(kept(sink)).isEqualTo(winners);
    }

    private Sink deploy(String name, int tasks) {
        topic = name;
        stack.topics().create(topic, PARTITIONS);
        return Sink.of(stack, topic)
                .with("tasks.max", Integer.toString(tasks))
                .with("weir.primary-key", "id")
                .with("weir.options.bucket", "4")
                .with("weir.commit.interval.ms", "300")
                .with("weir.dedup.window", "24h")
                .deploy();
    }

    private void loadFirstClicksOfNewKeys(Sink sink) {
        Instant time = Instant.ofEpochMilli(start + 2 * DAY);
        StringBuilder lines = new StringBuilder();
        for (int id = 0; id < KEYS; id++) {
            if (firstTimes.putIfAbsent(id, new ArrayList<>(List.of(time.toEpochMilli()))) == null) {
                winners.add(sent);
                lines.append("{\"id\":%s,\"n\":%s,\"_kafka_timestamp\":\"%s\",\"_kafka_timestamp_day\":\"%s\"}\n"
                        .formatted(id, sent++, time, LocalDate.ofInstant(time, ZoneOffset.UTC)));
            }
        }
        assertThat(lines).isNotEmpty();
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        Invocation invocation =
                new Invocation(new ByteArrayInputStream(lines.toString().getBytes(UTF_8)), said, said, Map.of());
        int status = WeirCommand.run(invocation, "load", sink.folder(topic).toString(), "-");
        assertThat(status).as(said.toString(UTF_8)).isZero();
    }

    /** It reads the topic from its start, and so meets the sink's records again. */
    private KafkaStreams successorOf(Sink sink, Path state) {
        FirstRow<String, byte[]> firstRow = FirstRow.<String, byte[]>in(
                        WeirTable.at(sink.folder(topic).toString()), RowMapper.json("id BIGINT, n BIGINT"))
                .window(DedupWindow.sinceFirstSeen(Duration.ofHours(24)))
                .snapshotInterval(Duration.ofMillis(300));
        stack.topics().create(topic + "-out", 1);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(topic, Consumed.with(Serdes.String(), Serdes.ByteArray()))
                .selectKey((key, click) -> "")
                .repartition(firstRow.byBucket(Serdes.String(), Serdes.ByteArray(), 2))
                .processValues(firstRow)
                .to(topic + "-out", Produced.with(Serdes.String(), Serdes.ByteArray()));
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "bootstrap.servers", stack.broker().address(),
                "application.id", "successor",
                "state.dir", state.toString(),
                "commit.interval.ms", "300",
                "enable.metrics.push", "false"));
        return new KafkaStreams(builder.build(), settings);
    }

    private List<Long> kept(Sink sink) {
        return sink.table(topic).rows().stream()
                .map(row -> (Long) row.get("n"))
                .sorted()
                .toList();
    }

    /** Times lie on a grid of 4 hours, give or take a millisecond, so that many are just 24 hours apart or at midnight. */
    private void sendClicks() {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (int i = 0; i < 1000; i++, sent++) {
            int id = random.nextInt(KEYS);
            long time = start + DAY / 6 * (sent / 200 + random.nextInt(12)) + random.nextInt(3) - 1;
            List<Long> earlier = firstTimes.computeIfAbsent(id, unused -> new ArrayList<>());
            if (earlier.stream().allMatch(first -> Math.abs(time - first) >= DAY)) {
                earlier.add(time);
                winners.add(sent);
            }
            records.add(new ProducerRecord<>(
                    topic,
                    id % PARTITIONS,
                    time,
                    null,
                    "{\"id\":%s,\"n\":%s}".formatted(id, sent).getBytes(UTF_8)));
        }
        stack.topics().send(records);
    }
}
