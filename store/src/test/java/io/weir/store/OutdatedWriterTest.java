package io.weir.store;

import static io.weir.store.testing.Checks.assertFails;
import static io.weir.store.testing.Checks.committed;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import io.weir.store.api.WriteSession;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import io.weir.store.testing.Design;
import io.weir.store.testing.PaimonTable;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.paimon.schema.SchemaChange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A writer stays open while others change its table's columns or options. */
class OutdatedWriterTest {
    private static final String COLUMNS = "id INT, n INT";
    private static final Schema WIDER = Schema.parse("id INT NOT NULL, n BIGINT, note STRING");
    private static final long BEYOND_INT = 1L << 40;

    private Sandbox sandbox;
    private Warehouse warehouse;
    private WriteSession session;

    @BeforeEach
    void open(@TempDir Path folder) {
        sandbox = new Sandbox(folder);
        warehouse = sandbox.open();
        session = warehouse.session(Sandbox.MEMORY);
    }

    @AfterEach
    void close() {
        session.close();
        warehouse.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"DEDUPLICATE_LOOKUP", "FIRST_ROW_LOOKUP"})
    void foldingLevelZeroKeepsNewColumns(Design.Kind kind) throws Exception {
        Table old = create(kind);
        TableWriter writer = session.writer(old);
        Table wider = old.evolve(WIDER);
        Row paimons = Row.insert(1, 10L, "kept");
        paimonWithoutCompaction().commit(List.of(paimons));

        writer.write(Rows.batch(old, List.of(Row.insert(2, 20))));
        committed(writer.commit(Map.of()));

        List<Row> expected = List.of(paimons, Row.insert(2, 20L, null));
        assertThat(Rows.scan(wider)).isEqualTo(expected);
        assertThat(sandbox.paimon().stream(1)).isEqualTo(expected);
    }

    @Test
    void beforeImagesAreTheRowsThatWereStored() throws Exception {
        Table old = create(Design.Kind.DEDUPLICATE_LOOKUP);
        TableWriter writer = session.writer(old);
        Table wider = old.evolve(WIDER);
        Row updated = Row.insert(1, 10L, "first");
        Row deleted = Row.insert(2, BEYOND_INT, "second");
        Sandbox.commit(warehouse, wider, List.of(updated, deleted));

        writer.write(
                Rows.batch(old, List.of(Row.insert(1, 11), Row.insert(2, null).as(RowKind.DELETE))));
        long id = committed(writer.commit(Map.of())).id();

        assertThat(sandbox.paimon().stream(id))
                .containsExactly(
                        updated.as(RowKind.UPDATE_BEFORE),
                        Row.insert(1, 11L, null).as(RowKind.UPDATE_AFTER),
                        deleted.as(RowKind.DELETE));
        assertThat(Rows.scan(wider)).containsExactly(Row.insert(1, 11L, null));
    }

    @Test
    void aCommitDoesNotWaitForACompactionThatNewOptionsForbid() throws Exception {
        Table old = create(Design.Kind.DEDUPLICATE_LOOKUP);
        TableWriter writer = session.writer(old);
        sandbox.paimon().alter(SchemaChange.setOption("changelog-producer", "none"));
        paimonWithoutCompaction().commit(List.of(Row.insert(1, 10)));
        writer.write(Rows.batch(old, List.of(Row.insert(2, 20))));

        assertFails(WeirException.Kind.UNAVAILABLE, () -> writer.commit(Map.of()))
                .hasMessageContaining("changelog-producer was changed");

        Table current = warehouse.table(Sandbox.TABLE);
        Sandbox.commit(warehouse, current, List.of(Row.insert(2, 20)));
        assertThat(Rows.scan(current)).containsExactly(Row.insert(1, 10), Row.insert(2, 20));
        assertThat(sandbox.paimon().removeOrphans()).isEmpty();
    }

    private Table create(Design.Kind kind) {
        return Sandbox.create(warehouse, Design.of(kind, COLUMNS).with("bucket=1"));
    }

    private PaimonTable paimonWithoutCompaction() {
        return sandbox.paimon().with("write-only", "true");
    }
}
