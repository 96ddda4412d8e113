package io.weir.connect.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.connect.sink.internal.task.Worker;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** One task mirrors many tables at once. {@code docs/sink.md} has the command for the full size. */
class ManyTablesTest extends SinkFixture {
    private static final int TABLES = Integer.getInteger("weir.tables", 20);
    private static final int CHANGES = Integer.getInteger("weir.changes", 1000);
    private static final String MEMORY = System.getProperty("weir.memory", "1mb");
    private static final int KEYS = CHANGES / 2;
    private static final int CHANGES_PER_POLL = 2;

    /** For each table and key, the number of its last change, or 0 if it has no row. */
    private final int[][] database = new int[TABLES][KEYS];

    @Test
    void allAreExact() {
        List<Debezium> topics = new ArrayList<>();
        for (int table = 0; table < TABLES; table++) {
            topics.add(new Debezium(kafka, new TopicPartition("shop.t" + table, 0)));
            kafka.create(topics.get(table).partition());
        }
        int threadsBefore = ManagementFactory.getThreadMXBean().getThreadCount();
        Worker worker = worker("weir.memory=" + MEMORY, "weir.commit.interval.ms=10000")
                .storage(storage -> storage)
                .start();
        Random random = new Random(1);
        for (int change = 1; change <= CHANGES; change++) {
            for (int table = 0; table < TABLES; table++) {
                change(topics.get(table), database[table], change, random);
            }
            if (change % CHANGES_PER_POLL == 0) {
                worker.pollUntil(worker::hasDeliveredAll);
                worker.forgetDelivered();
            }
        }
        worker.drain();
        assertThat(ManagementFactory.getThreadMXBean().getThreadCount() - threadsBefore)
                .isLessThan(10);
        worker.close();

        for (int table = 0; table < TABLES; table++) {
            assertThat(table("shop_t" + table).lines()).as("table %s", table).isEqualTo(expected(database[table]));
        }
    }

    private static void change(Debezium topic, int[] rows, int change, Random random) {
        int key = random.nextInt(KEYS);
        if (rows[key] != 0 && random.nextInt(5) == 0) {
            topic.delete(key);
            rows[key] = 0;
            return;
        }
        String columns = "\"n\":" + change + ",\"text\":\"" + text(change) + "\"";
        if (rows[key] == 0) {
            topic.insert(key, columns);
        } else {
            topic.update(key, columns);
        }
        rows[key] = change;
    }

    private static List<String> expected(int[] rows) {
        List<String> lines = new ArrayList<>();
        for (int key = 0; key < KEYS; key++) {
            if (rows[key] != 0) {
                lines.add(List.of(key, rows[key], text(rows[key])).toString());
            }
        }
        return lines.stream().sorted().toList();
    }

    private static String text(int change) {
        return Long.toHexString(change * 0x9E3779B97F4A7C15L).repeat(8);
    }
}
