package io.weir.connect.sink;

import static io.weir.connect.sink.Debezium.UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.connect.sink.internal.task.Worker;
import io.weir.store.Weir;
import io.weir.store.api.At;
import io.weir.store.api.Warehouse;
import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random input under random storage failures, crashes, rebalances, zombies and rewound groups. The seed fixes the input
 * and the steps; how they interleave with the writer's thread varies. {@code -Dweir.histories=N} runs more.
 */
class CrashHistoriesTest extends SinkFixture {
    private static final int STEPS = 120;
    private static final TopicPartition ORDERS = new TopicPartition("orders", 0);

    private final Debezium orders = new Debezium(kafka, ORDERS);
    /** The body of each order. */
    private final TreeMap<Long, String> database = new TreeMap<>();
    /** The offset of each number. They go to an append table, which shows every repeat. */
    private final Map<TopicPartition, Map<Long, Long>> offsetsOfNumbers =
            Map.of(T0, new HashMap<>(), T1, new HashMap<>());

    private final Set<String> badRecords = new HashSet<>();
    private Random random;
    private long serial;
    private long numbers;
    private Faults ownFaults;
    private Worker worker;
    private Worker zombie;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("weir.histories", 6));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void endExact(long seed) {
        random = new Random(seed);
        List.of(T0, T1, ORDERS).forEach(kafka::create);
        startWorker();
        for (int step = 0; step < STEPS; step++) {
            produce();
            act();
            if (step % 10 == 0) {
                assertTheGroupHasPassedOnlyWhatIsVisible();
            }
        }
        if (zombie != null) {
            zombie.kill();
        }
        ownFaults.heal();
        worker.drain().close();

        assertThat(numbers("t")).isEqualTo(range(0, numbers));
        assertThat(bodies(table("orders"))).isEqualTo(database);
        assertThat(table("orders").replayChanges())
                .containsExactlyInAnyOrderElementsOf(table("orders").lines());
        assertThat(new HashSet<>(reported)).hasSameSizeAs(badRecords);
    }

    private void act() {
        int dice = random.nextInt(100);
        if (dice < 55) {
            worker.poll(1 + random.nextInt(8));
        } else if (dice < 80) {
            worker.flush();
        } else if (dice < 85) {
            rebalance();
        } else if (dice < 88) {
            crash();
        } else if (dice < 91) {
            replaceWithoutStopping();
        } else if (zombie != null) {
            stirZombie();
        }
    }

    private void rebalance() {
        List<TopicPartition> moved = new ArrayList<>(kafka.partitions());
        moved.removeIf(partition -> random.nextBoolean());
        if (random.nextBoolean()) {
            worker.revoke(moved);
        } else {
            worker.lose(moved);
        }
        worker.poll(random.nextInt(3));
        worker.assign(moved);
    }

    /** From some request in the middle of a flush on, none reaches storage, not even to clean up. */
    private void crash() {
        AtomicInteger requestsLeft = new AtomicInteger(random.nextInt(120));
        worker.poll(8);
        ownFaults.when(request -> {
            if (requestsLeft.decrementAndGet() < 0) {
                throw new AssertionError("The process has died.");
            }
            return false;
        });
        worker.flush();
        worker.kill();
        if (random.nextInt(3) == 0) {
            kafka.partitions().forEach(partition -> kafka.commit(partition, 0));
        }
        startWorker();
    }

    private void replaceWithoutStopping() {
        if (zombie != null) {
            zombie.kill();
        }
        zombie = worker;
        startWorker();
    }

    private void stirZombie() {
        try {
            zombie.poll(8);
            zombie.flush();
        } catch (ConnectException e) {
            assertThat(e).hasMessageContaining("rejected");
        }
    }

    private void startWorker() {
        ownFaults = new Faults();
        Worker next = worker("errors.tolerance=all", "weir.memory=1mb", "weir.columns=n BIGINT")
                .storage(ownFaults::wrap);
        worker = (random.nextInt(3) == 0 ? next.impatient() : next).start();
        Random failures = new Random(random.nextLong());
        ownFaults.when(request -> failures.nextInt(request.createsSnapshot() ? 12 : 600) == 0);
    }

    private void produce() {
        TopicPartition partition = random.nextBoolean() ? T0 : T1;
        kafka.gap(partition, random.nextInt(10) == 0 ? 2 : 0);
        if (random.nextInt(20) == 0) {
            kafka.send(partition, null, "{\"n\":\"bad\"}", Map.of());
            badRecords.add(partition + "@" + kafka.end(partition));
        }
        kafka.send(partition, null, "{\"n\":" + numbers + ",\"c" + numbers / 50 + "\":true}", Map.of());
        offsetsOfNumbers.get(partition).put(numbers++, kafka.end(partition) - 1);
        changeAnOrder(random.nextInt(12));
    }

    private void changeAnOrder(long id) {
        String body = "body " + serial++;
        int dice = random.nextInt(10);
        long newId = random.nextInt(12);
        if (!database.containsKey(id)) {
            orders.insert(id, "\"body\":\"" + body + "\"");
            database.put(id, body);
        } else if (dice < 3) {
            orders.update(id, "\"body\":\"" + body + "\"");
            database.put(id, body);
        } else if (dice < 5) {
            orders.update(id, "\"body\":" + UNCHANGED);
        } else if (dice < 7 || database.containsKey(newId)) {
            orders.delete(id);
            database.remove(id);
        } else {
            orders.leave(id, newId);
            orders.arrive(id, newId, "\"body\":" + UNCHANGED);
            database.put(newId, database.remove(id));
        }
    }

    private void assertTheGroupHasPassedOnlyWhatIsVisible() {
        List<Long> passed = new ArrayList<>();
        offsetsOfNumbers.forEach((partition, offsets) -> offsets.forEach((number, offset) -> {
            if (offset < kafka.committed(partition)) {
                passed.add(number);
            }
        }));
        if (!passed.isEmpty()) {
            assertThat(visibleNumbers()).doesNotHaveDuplicates().containsAll(passed);
        }
    }

    private List<Object> visibleNumbers() {
        List<Object> visible = new ArrayList<>();
        try (Warehouse warehouse = Weir.open(warehouse().toString());
                Cursor cursor = warehouse.table("t").scan(At.LATEST, List.of("n"))) {
            Batch batch = new Batch(cursor.fields());
            while (cursor.next(batch)) {
                for (int row = 0; row < batch.size(); row++) {
                    visible.add(batch.column(0).get(row));
                }
            }
        }
        return visible;
    }

    private static Map<Object, Object> bodies(Paimon table) {
        Map<Object, Object> bodies = new HashMap<>();
        List<String> columns = table.columns();
        table.rows().forEach(row -> bodies.put(row.get(columns.indexOf("id")), row.get(columns.indexOf("body"))));
        return bodies;
    }
}
