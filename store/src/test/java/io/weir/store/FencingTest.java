package io.weir.store;

import static io.weir.store.testing.Checks.assertFails;
import static io.weir.store.testing.Checks.committed;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Offset;
import io.weir.store.api.Outcome;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import io.weir.store.api.WriteSession;
import io.weir.store.testing.Checks;
import io.weir.store.testing.Design;
import io.weir.store.testing.Model;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Sandbox;
import io.weir.store.testing.Seeds;
import io.weir.store.testing.Traffic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Two processes write one table. Whatever they believe, it holds the commits that succeeded, in their order. */
class FencingTest {
    private static final String SOURCE = "connector";
    private static final String COLUMNS = "id INT, v STRING";

    private Sandbox sandbox;
    private Worker one;
    private Worker two;

    @BeforeEach
    void start(@TempDir Path folder) {
        sandbox = new Sandbox(folder);
        one = new Worker();
        two = new Worker();
    }

    @AfterEach
    void stop() {
        one.close();
        two.close();
    }

    @ParameterizedTest
    @EnumSource
    void aZombieCannotCommitWhatItsSuccessorHas(Design.Kind kind) {
        Table table = create(Design.of(kind, COLUMNS));
        one.write(Row.insert(1, "zombie"));
        two.write(Row.insert(1, "successor"));
        committed(two.commit("p0", 1));

        assertThat(one.commit("p0", 1)).isInstanceOf(Outcome.Rejected.class);

        assertThat(Rows.scan(table)).containsExactly(Row.insert(1, "successor"));
        assertThat(Rows.changes(table, 1, Long.MAX_VALUE)).containsExactly(Row.insert(1, "successor"));
        assertThat(table.progress(SOURCE).offsets()).isEqualTo(reached("p0", 1));
        assertFails(WeirException.Kind.INVALID, () -> one.commit("p0", 2));
    }

    @Test
    void aZombieThatReadFurtherIsRejectedToo() {
        Table table = create(Design.of(Design.Kind.APPEND, COLUMNS));
        one.write(Row.insert(1, "a"), Row.insert(2, "b"));
        two.write(Row.insert(1, "a"));
        committed(two.commit("p0", 1));

        assertThat(one.commit("p0", 2)).isInstanceOf(Outcome.Rejected.class);

        assertThat(Rows.scan(table)).containsExactly(Row.insert(1, "a"));
    }

    @Test
    void aZombieCannotTruncate() {
        Table table = create(Design.of(Design.Kind.DEDUPLICATE, COLUMNS));
        two.write(Row.insert(1, "a"));
        committed(two.commit("p0", 5));

        assertThat(one.writer.truncate(reached("p0", 3))).isInstanceOf(Outcome.Rejected.class);

        assertThat(Rows.scan(table)).containsExactly(Row.insert(1, "a"));
    }

    @Test
    void writersOfOtherPartitionsShareAnAppendTable() {
        Table table = create(Design.of(Design.Kind.APPEND, COLUMNS));
        one.write(Row.insert(1, "a"));
        two.write(Row.insert(2, "b"));

        committed(two.commit("p1", 7));
        committed(one.commit("p0", 3));

        assertThat(Rows.scan(table)).containsExactlyInAnyOrder(Row.insert(1, "a"), Row.insert(2, "b"));
        assertThat(table.progress(SOURCE).offsets())
                .isEqualTo(Map.of("p0", new Offset(3, -1), "p1", new Offset(7, -1)));
        assertThat(table.progress("another connector").offsets()).isEmpty();
    }

    @Test
    void offsetsOutliveOtherWritersAndExpiry() throws Exception {
        Table table = create(Design.of(Design.Kind.DEDUPLICATE, COLUMNS)
                .with("bucket=1", "snapshot.num-retained.min=1", "snapshot.num-retained.max=1"));
        one.write(Row.insert(1, "a"));
        committed(one.commit("p0", 9));
        one.writer.awaitUpkeep();

        Sandbox.commit(two.warehouse, table, List.of(Row.insert(2, "b")));
        table.maintenance().compactFully().ifPresent(Checks::committed);
        table.maintenance().expireSnapshots();
        assertThat(table.progress(SOURCE).offsets()).isEqualTo(reached("p0", 9));

        for (int i = 0; i < 3; i++) {
            sandbox.paimon().commit(List.of(Row.insert(3, "c")));
        }
        assertThat(table.progress(SOURCE).offsets()).isEqualTo(reached("p0", 9));
    }

    static LongStream seeds() {
        return Seeds.upTo(12);
    }

    /** The two never share a partition of the source, so only the table's own checks can keep them apart. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void racingWritersAndCompactionsLeaveTheCommitsThatSucceeded(long seed) {
        Random random = Seeds.random(seed << 8);
        Model model = new Model(Design.random(Design.Kind.of(seed), random));
        Traffic traffic = new Traffic(model.design(), 100, random);
        List<String> steps = new ArrayList<>();
        try {
            Table table = create(model.design());
            for (int i = 1; i <= 40; i++) {
                Worker worker = random.nextInt(3) == 0 ? two : one;
                int choice = random.nextInt(10);
                steps.add((worker == one ? "one:" : "two:") + choice);
                switch (choice) {
                    case 0 -> table.maintenance().compactFully();
                    case 1 -> worker.writer.upkeep();
                    case 2, 3 -> sandbox.executor().step(random);
                    default -> worker.write(traffic.rows(model.design(), 15).toArray(Row[]::new));
                }
                if (choice > 4) {
                    model = commit(worker, i, model);
                }
                Rows.assertSame("scan", Rows.scan(table), model.rows());
            }
        } catch (RuntimeException | AssertionError e) {
            throw Seeds.failure(seed, model.design() + "\n" + steps, e);
        }
    }

    private Model commit(Worker worker, long offset, Model before) {
        List<Row> rows = List.copyOf(worker.uncommitted);
        Outcome outcome = worker.commit(worker == one ? "p0" : "p1", offset);
        if (outcome instanceof Outcome.Rejected) {
            // A writer that starts afresh, with nobody in its way, must succeed.
            worker.openWriter();
            worker.write(rows.toArray(Row[]::new));
            outcome = worker.commit(worker == one ? "p0" : "p1", offset);
        }
        long id = committed(outcome).id();
        Checks.assertChanges("changes", Rows.changes(worker.table, id, Long.MAX_VALUE), before, rows);
        return before.apply(rows);
    }

    private Table create(Design design) {
        Table table = Sandbox.create(one.warehouse, design);
        one.openWriter();
        two.openWriter();
        return table;
    }

    private static Map<String, Offset> reached(String partition, long next) {
        return Map.of(partition, new Offset(next, -1));
    }

    private final class Worker {
        final Warehouse warehouse = sandbox.open();
        final WriteSession session = warehouse.session(Sandbox.MEMORY);
        final List<Row> uncommitted = new ArrayList<>();
        Table table;
        TableWriter writer;

        void openWriter() {
            if (writer != null) {
                writer.close();
            }
            uncommitted.clear();
            table = warehouse.table(Sandbox.TABLE);
            writer = session.writer(table, table.progress(SOURCE));
        }

        void write(Row... rows) {
            writer.write(Rows.batch(table, List.of(rows)));
            uncommitted.addAll(List.of(rows));
        }

        Outcome commit(String partition, long next) {
            uncommitted.clear();
            return writer.commit(reached(partition, next));
        }

        void close() {
            session.close();
            warehouse.close();
        }
    }
}
