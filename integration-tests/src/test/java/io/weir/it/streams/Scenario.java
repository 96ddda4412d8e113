package io.weir.it.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.stack.Await;
import io.weir.demo.stack.LoneBroker;
import io.weir.demo.stack.TopicCursor;
import io.weir.store.Weir;
import io.weir.store.api.At;
import io.weir.store.api.Env;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Table;
import io.weir.store.api.Warehouse;
import io.weir.store.testing.PaimonTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.StreamsConfig;

/** One application's topics and table, fed with random clicks, and a sequential reference of what must win. */
final class Scenario implements AutoCloseable {
    static final int PARTITIONS = 2;

    private static final long DAY = Duration.ofDays(1).toMillis();
    private static final long MIDNIGHT = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();
    private static final AtomicInteger IDS = new AtomicInteger();

    final String id = "app" + IDS.incrementAndGet();
    final String guarantee;
    final String location;
    final Admin admin;
    final Warehouse warehouse;

    private final LoneBroker kafka;
    private final PaimonTable paimon;
    private final TopicCursor cursor;
    private final Random random = new Random(6);
    private final Map<String, List<Long>> firsts = new HashMap<>();
    private final Set<Long> winners = new HashSet<>();
    private final Set<Long> preloaded = new HashSet<>();
    private final List<Long> output = new ArrayList<>();
    private Set<Long> lastRead = Set.of();
    private long clicks;

    Scenario(LoneBroker kafka, String guarantee, String location, Map<String, String> hadoop, PaimonTable paimon) {
        this.kafka = kafka;
        this.guarantee = guarantee;
        this.location = location;
        this.paimon = paimon;
        admin = Admin.create(Map.of("bootstrap.servers", kafka.broker().address(), "enable.metrics.push", false));
        warehouse = Weir.open(location, hadoop, Env.system());
        kafka.topics().create(id + "-in", PARTITIONS);
        kafka.topics().create(id + "-out", 1);
        cursor = new TopicCursor(kafka.broker(), id + "-out");
    }

    static Scenario local(LoneBroker kafka, String guarantee, Path folder) {
        return new Scenario(
                kafka,
                guarantee,
                folder.resolve("lake").toString(),
                Map.of(),
                new PaimonTable(folder.resolve("lake/default.db/clicks"), folder.resolve("paimon")));
    }

    /** Out of order, around midnight, and often a window from the key's first row, give or take a millisecond. */
    void feed() {
        List<ProducerRecord<byte[], byte[]>> records = new ArrayList<>();
        for (int i = 0; i < 400; i++) {
            String key = "c" + random.nextLong(20 + clicks / 2);
            List<Long> kept = firsts.computeIfAbsent(key, unused -> new ArrayList<>());
            long time = !kept.isEmpty() && random.nextBoolean()
                    ? kept.get(0) + (kept.get(0) < MIDNIGHT ? DAY : -DAY) + random.nextInt(-1, 2)
                    : MIDNIGHT + random.nextLong(-DAY + 1, DAY - 1);
            long number = clicks++;
            if (kept.stream().noneMatch(first -> Math.abs(first - time) < DAY)) {
                kept.add(time);
                winners.add(number);
            }
            String json = "{\"n\":%s,\"id\":\"%s\",\"ts\":%s}".formatted(number, key, time);
            records.add(new ProducerRecord<>(id + "-in", key.getBytes(UTF_8), json.getBytes(UTF_8)));
        }
        kafka.topics().send(records);
    }

    /** A row for a table that is filled beforehand: id, n, ts and ts_day. */
    Object[] preload(int key) {
        long number = -1L - key;
        long time = MIDNIGHT + random.nextLong(-DAY + 1, DAY - 1);
        firsts.put("c" + key, new ArrayList<>(List.of(time)));
        preloaded.add(number);
        LocalDateTime at = LocalDateTime.ofInstant(Instant.ofEpochMilli(time), ZoneOffset.UTC);
        return new Object[] {"c" + key, number, at, at.toLocalDate().toString()};
    }

    boolean isExactlyOnce() {
        return guarantee.equals(StreamsConfig.EXACTLY_ONCE_V2);
    }

    String broker() {
        return kafka.broker().address();
    }

    String changelog() {
        return id + "-first-changelog";
    }

    PaimonTable paimon() {
        return paimon;
    }

    Table table() {
        return warehouse.table(FaultyApplication.TABLE);
    }

    long snapshot() {
        return table().snapshot(At.LATEST).map(Snapshot::id).orElse(0L);
    }

    long archived(int partition) {
        return table().progress("kafka-streams").offsets().entrySet().stream()
                .filter(each -> each.getKey().endsWith("-" + partition))
                .mapToLong(each -> each.getValue().next())
                .sum();
    }

    boolean isAllOut() {
        return emitted().containsAll(winners);
    }

    boolean isAllArchived() {
        return warehouse.find(FaultyApplication.TABLE).isPresent()
                && table().snapshot(At.LATEST).map(Snapshot::storedRows).orElse(0L)
                        >= winners.size() + preloaded.size();
    }

    /** What must hold at any moment: Paimon reads each row once, loses none, and sees only winners whose output is safe. */
    Set<Long> audit() throws Exception {
        List<Long> rows =
                paimon.scan().stream().map(row -> (Long) row.values().get(1)).toList();
        assertThat(rows).doesNotHaveDuplicates();
        Set<Long> read = new HashSet<>(rows);
        read.removeAll(preloaded);
        assertThat(difference(lastRead, read))
                .as("rows that the table has lost")
                .isEmpty();
        assertThat(difference(read, winners)).as("losers in the table").isEmpty();
        Await.until("every row of the table is in the output", () -> emitted().containsAll(read));
        assertThat(difference(emitted(), winners)).as("losers in the output").isEmpty();
        lastRead = read;
        return read;
    }

    /** The guarantees, once the application has caught up. */
    void verify() throws Exception {
        assertThat(audit()).isEqualTo(winners);
        note(cursor.readToEnd());
        assertThat(new HashSet<>(output)).isEqualTo(winners);
        if (isExactlyOnce()) {
            assertThat(output).hasSameSizeAs(winners);
        }
    }

    @Override
    public void close() {
        try (admin;
                warehouse) {
            cursor.close();
        }
    }

    private Set<Long> emitted() {
        note(cursor.poll());
        return new HashSet<>(output);
    }

    private void note(List<ConsumerRecord<byte[], byte[]>> records) {
        records.forEach(record -> output.add(Long.valueOf(new String(record.value(), UTF_8).split("[:,]")[1])));
    }

    private static Set<Long> difference(Set<Long> some, Set<Long> others) {
        return some.stream().filter(each -> !others.contains(each)).collect(Collectors.toSet());
    }
}
