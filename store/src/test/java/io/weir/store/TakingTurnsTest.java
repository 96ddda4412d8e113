package io.weir.store;

import static io.weir.store.testing.Checks.assertChanges;
import static io.weir.store.testing.Checks.assertFails;
import static io.weir.store.testing.Checks.assertFinds;
import static io.weir.store.testing.Checks.committed;
import static io.weir.store.testing.Values.oneOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.At;
import io.weir.store.api.Lookup;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import io.weir.store.api.WriteSession;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import io.weir.store.testing.Design;
import io.weir.store.testing.Model;
import io.weir.store.testing.PaimonTable;
import io.weir.store.testing.PaimonValues;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Sandbox;
import io.weir.store.testing.Seeds;
import io.weir.store.testing.Traffic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Weir and Paimon take turns on a random table. After each turn, both must read what the model holds. */
class TakingTurnsTest {
    private static final int TURNS = 7;

    private final List<String> turns = new ArrayList<>();
    private Random random;
    private Sandbox sandbox;
    private PaimonTable paimon;
    private Traffic traffic;
    private Model model;

    static LongStream seeds() {
        return Seeds.upTo(12);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void bothEnginesAgreeWithTheModel(long seed, @TempDir Path folder) {
        random = Seeds.random(~seed);
        sandbox = new Sandbox(folder);
        paimon = sandbox.paimon();
        model = new Model(Design.random(Design.Kind.of(seed), random)
                .with("snapshot.num-retained.min=8", "snapshot.num-retained.max=8"));
        traffic = new Traffic(design(), oneOf(random, 20, 200), random);
        try (Warehouse warehouse = sandbox.open()) {
            create(warehouse);
            for (int i = 0; i < TURNS; i++) {
                turn(warehouse);
                assertBothRead(warehouse.table(Sandbox.TABLE));
            }
            assertThat(paimon.removeOrphans()).as("files that no snapshot uses").isEmpty();
        } catch (Exception | AssertionError e) {
            throw Seeds.failure(seed, design() + "\n" + turns, e);
        }
    }

    private void create(Warehouse warehouse) throws Exception {
        if (random.nextBoolean()) {
            turns.add("Paimon creates");
            paimon.create(design());
        } else {
            turns.add("Weir creates");
            Sandbox.create(warehouse, design());
        }
    }

    private void turn(Warehouse warehouse) throws Exception {
        int choice = random.nextInt(12);
        if (choice == 0) {
            turns.add("Weir evolves");
            Schema wider = design().randomWiderSchema(random);
            warehouse.table(Sandbox.TABLE).evolve(wider);
            model = model.widen(wider);
        } else if (choice == 1 && design().isKeyed()) {
            turns.add("Paimon compacts");
            paimon.compactFully();
        } else if (choice < 6) {
            paimonWrites(warehouse.table(Sandbox.TABLE));
        } else {
            weirWrites(warehouse, warehouse.table(Sandbox.TABLE));
        }
    }

    private void paimonWrites(Table table) throws Exception {
        turns.add("Paimon writes");
        long from = paimon.latest() + 1;
        List<Row> rows = traffic.rows(design(), oneOf(random, 5, 120));
        paimon.commit(rows);
        if (design().isFirstRow() && design().producer().equals("none") && paimon.latest() >= from) {
            // Paimon drops such a table's duplicates only in a later compaction, so its files are not the changes.
            assertFails(WeirException.Kind.UNSUPPORTED, () -> Rows.changes(table, from, Long.MAX_VALUE))
                    .hasMessageContaining("changelog-producer=lookup");
            model = model.apply(rows);
        } else {
            assertBothStream(table, from, rows);
        }
    }

    private void weirWrites(Warehouse warehouse, Table table) throws Exception {
        try (WriteSession session = warehouse.session(oneOf(random, 32L << 10, Sandbox.MEMORY))) {
            TableWriter writer = session.writer(table);
            for (int i = random.nextInt(3); i >= 0; i--) {
                turns.add("Weir writes");
                List<Row> rows = traffic.rows(design(), oneOf(random, 5, 120));
                writer.write(Rows.batch(table, rows));
                long from = paimon.latest() + 1;
                committed(writer.commit(Map.of()));
                assertBothStream(table, from, rows);
                sandbox.executor().step(random);
            }
            writer.awaitUpkeep();
        }
    }

    private void assertBothStream(Table table, long from, List<Row> input) throws Exception {
        assertChanges("Paimon's stream", paimon.stream(from), model, input);
        assertChanges("Weir's changes", Rows.changes(table, from, Long.MAX_VALUE), model, input);
        model = model.apply(input);
    }

    private void assertBothRead(Table table) throws Exception {
        Rows.assertSame("Paimon's scan", paimon.scan(), model.rows());
        Rows.assertSame("Weir's scan", Rows.scan(table), model.rows());
        if (design().isKeyed()) {
            try (Lookup lookup = table.lookup(At.LATEST)) {
                assertFinds("Weir's lookup", lookup::find, model, traffic.keys(design(), 40));
            }
        }
        if (!model.rows().isEmpty()) {
            assertPaimonFilters(random.nextInt(design().schema().fields().size()), oneOf(random, model.rows()));
        }
    }

    /** Wrong statistics, or a row in the wrong bucket or partition, make a filtered read miss rows. */
    private void assertPaimonFilters(int column, Row sample) throws Exception {
        Field field = design().schema().fields().get(column);
        DataType type = field.type();
        if (type.isNested()) {
            return;
        }
        Object value = sample.values().get(column);
        Object literal = PaimonValues.value(type, value);
        List<Row> expected = model.rows().stream()
                .filter(row -> Objects.equals(row.values().get(column), value))
                .toList();
        Rows.assertSame(
                "Paimon's scan where %s is %s".formatted(field, value),
                paimon.scan(where -> value == null ? where.isNull(column) : where.equal(column, literal)),
                expected);
    }

    private Design design() {
        return model.design();
    }
}
