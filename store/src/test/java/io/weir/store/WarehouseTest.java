package io.weir.store;

import static io.weir.store.api.WeirException.Kind.CORRUPT;
import static io.weir.store.api.WeirException.Kind.INVALID;
import static io.weir.store.api.WeirException.Kind.UNSUPPORTED;
import static io.weir.store.testing.Checks.assertFails;
import static io.weir.store.testing.Checks.committed;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.At;
import io.weir.store.api.ChangeStream;
import io.weir.store.api.Offset;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Cursor;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import io.weir.store.testing.Design;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Sandbox;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding tables, and what a caller is told about a wrong call or a damaged table. */
class WarehouseTest {
    private static final Design DESIGN = Design.of(Design.Kind.DEDUPLICATE_LOOKUP, "id INT, v STRING");

    @TempDir
    Path folder;

    private Sandbox sandbox;
    private Warehouse warehouse;

    @BeforeEach
    void open() {
        sandbox = new Sandbox(folder);
        warehouse = sandbox.open();
    }

    @AfterEach
    void close() {
        warehouse.close();
    }

    @Test
    void tablesAreFoundByNameOrFolder() {
        assertThat(warehouse.tables()).isEmpty();
        assertThat(folder.resolve("warehouse")).doesNotExist();

        warehouse.create("shop.orders", DESIGN.schema(), Map.of());
        warehouse.create("clicks", DESIGN.schema(), Map.of());

        assertThat(warehouse.tables()).containsExactly("default.clicks", "shop.orders");
        assertThat(warehouse.table("clicks").name()).isEqualTo("default.clicks");
        assertThat(warehouse.findAt("shop.db/orders")).isPresent();
        assertThat(warehouse.find("shop.order")).isEmpty();
        assertFails(INVALID, () -> warehouse.table("shop.order")).hasMessageContaining("shop.order");
        assertFails(INVALID, () -> warehouse.create("default.clicks", DESIGN.schema(), Map.of()))
                .hasMessageContaining("exists");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a.b.c", "a/b", "..", "db.", "a b"})
    void aNameThatIsNoFolderIsRefused(String name) {
        assertFails(INVALID, () -> warehouse.create(name, DESIGN.schema(), Map.of()));

        assertThat(Sandbox.files(folder)).isEmpty();
    }

    @Test
    void aLocationIsAnAbsolutePathOrAFileUri() {
        Sandbox.create(warehouse, DESIGN);

        try (Warehouse byUri = Weir.open(folder.resolve("warehouse").toUri().toString(), sandbox.env())) {
            assertThat(byUri.tables()).containsExactly(Sandbox.TABLE);
        }
        assertFails(INVALID, () -> Weir.open("relative/folder"));
        assertFails(UNSUPPORTED, () -> Weir.open("nosuchscheme:/warehouse")).hasMessageContaining("nosuchscheme");
    }

    @Test
    void aNewTableIsEmpty() {
        Table table = Sandbox.create(warehouse, DESIGN);

        assertThat(table.snapshot(At.LATEST)).isEmpty();
        assertThat(table.buckets(At.LATEST)).isEmpty();
        assertThat(Rows.scan(table)).isEmpty();
        assertThat(Rows.changes(table, 1, Long.MAX_VALUE)).isEmpty();
        assertThat(table.maintenance().compactFully()).isEmpty();
        assertThat(table.maintenance().expireSnapshots()).isZero();
        assertThat(table.option("merge-engine")).contains("deduplicate");
    }

    @Test
    void aWrongCallIsRefusedAndTheWriterGoesOn() {
        Table table = Sandbox.create(warehouse, DESIGN);
        Batch otherColumns = new Batch(Field.parseAll("id BIGINT, v STRING")).add(RowKind.INSERT, 1L << 40, "a");
        try (WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            TableWriter writer = session.writer(table);

            assertFails(INVALID, () -> writer.write(otherColumns));
            assertFails(INVALID, () -> writer.commit(Map.of("p0", new Offset(1, -1))));
            assertFails(INVALID, () -> table.scan(At.LATEST, List.of("nope"))).hasMessageContaining("nope");

            writer.write(Rows.batch(table, List.of(Row.insert(1, "a"))));
            committed(writer.commit(Map.of()));
        }
        assertThat(Rows.scan(table)).containsExactly(Row.insert(1, "a"));
    }

    @Test
    void aClosedReaderRefusesRatherThanSkipsRows() {
        Table table = Sandbox.create(warehouse, DESIGN);
        Sandbox.commit(warehouse, table, List.of(Row.insert(1, "a")));
        Batch batch = new Batch(table.schema().fields());
        Cursor scan = table.scan(At.LATEST, table.schema().names());
        ChangeStream changes = table.changes(1, 1);

        scan.close();
        changes.close();

        assertFails(INVALID, () -> scan.next(batch)).hasMessageContaining("closed");
        assertFails(INVALID, () -> changes.poll(batch)).hasMessageContaining("closed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"99999999999999999999", "-99999999999999999999"})
    void aWideDecimalThatAFileWouldCutIsRefused(String extreme) {
        Table table = Sandbox.create(warehouse, Design.of(Design.Kind.APPEND, "d DECIMAL(20, 0)"));
        BigDecimal fits = new BigDecimal(extreme);
        Batch source = new Batch(Field.parseAll("d DECIMAL(38, 0)"))
                .add(RowKind.INSERT, fits)
                .add(RowKind.INSERT, fits.add(BigDecimal.valueOf(fits.signum())));
        BytesColumn values = (BytesColumn) source.column(0);
        Batch rows = new Batch(table.schema().fields());
        for (int row = 0; row < source.size(); row++) {
            ((BytesColumn) rows.column(0)).append(values.bytes(), values.start(row), values.length(row));
            rows.endRow(RowKind.INSERT);
        }

        table.check(rows, 0);
        assertFails(INVALID, () -> table.check(rows, 1)).hasMessageContaining("outside DECIMAL(20, 0)");
    }

    @Test
    void aNullKeyMatchesNoRow() {
        Table table = Sandbox.create(warehouse, DESIGN);
        Sandbox.commit(warehouse, table, List.of(Row.insert(0, "zero")));

        try (var lookup = table.lookup(At.LATEST)) {
            assertThat(Rows.find(lookup::find, table.schema(), List.of(Row.insert((Object) null))))
                    .containsExactly(Optional.empty());
        }
    }

    @Test
    void twoStaleHandlesEvolveToTheUnionOfTheirColumns() {
        Table stale = Sandbox.create(warehouse, DESIGN);

        stale.evolve(withColumns("id INT, v STRING, a INT"));
        Table both = stale.evolve(withColumns("id INT, v STRING, b INT"));
        Sandbox.commit(warehouse, both, List.of(Row.insert(1, "new", 2, 3)));
        Sandbox.commit(warehouse, stale, List.of(Row.insert(2, "old")));

        assertThat(both.schema().names()).containsExactly("id", "v", "a", "b");
        assertThat(Rows.scan(both)).containsExactly(Row.insert(1, "new", 2, 3), Row.insert(2, "old", null, null));
    }

    @Test
    void aStaleHandleNeverCompactsNewerColumnsAway() {
        Table stale = Sandbox.create(warehouse, DESIGN.with("num-sorted-run.compaction-trigger=2"));
        Table wider = stale.evolve(withColumns("id INT, v STRING, a INT"));
        try (WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            TableWriter writer = session.writer(stale);
            Sandbox.commit(warehouse, wider, List.of(Row.insert(5, "new", 7)));
            for (int i = 0; i < 4; i++) {
                writer.write(Rows.batch(stale, List.of(Row.insert(1, "old"), Row.insert(9, "old"))));
                committed(writer.commit(Map.of()));
            }
            writer.awaitUpkeep();
        }
        stale.maintenance().compactFully();

        assertThat(Rows.scan(wider)).contains(Row.insert(5, "new", 7));
    }

    @ParameterizedTest
    @ValueSource(strings = {"data-", "manifest-list-", "schema-", "snapshot-"})
    void aTruncatedFileIsReportedByName(String prefix) throws IOException {
        Sandbox.commit(warehouse, Sandbox.create(warehouse, DESIGN), List.of(Row.insert(1, "a")));
        for (Path file : Sandbox.files(sandbox.tableFolder())) {
            if (file.getFileName().toString().startsWith(prefix)) {
                Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) - 20));
            }
        }

        try (Warehouse reopened = sandbox.open()) {
            assertFails(CORRUPT, () -> Rows.scan(reopened.table(Sandbox.TABLE))).hasMessageContaining(prefix);
        }
    }

    private static Schema withColumns(String columns) {
        return DESIGN.schema().withFields(Field.parseAll(columns));
    }
}
