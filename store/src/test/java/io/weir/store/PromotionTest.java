package io.weir.store;

import static io.weir.store.api.WeirException.Kind.INVALID;
import static io.weir.store.testing.Checks.assertFails;
import static io.weir.store.testing.Checks.committed;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Offset;
import io.weir.store.api.Outcome;
import io.weir.store.api.Sharing;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Field;
import io.weir.store.testing.Design;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Sandbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A BIGINT becomes a DOUBLE only if every number that a read can meet stays what it is. */
class PromotionTest {
    private static final long INEXACT = (1L << 53) + 1;
    private static final String INTEGERS = "id INT, n BIGINT";
    private static final String FRACTIONS = "id INT, n DOUBLE";

    @TempDir
    Path folder;

    private Warehouse warehouse;

    @BeforeEach
    void open() {
        warehouse = new Sandbox(folder).open();
    }

    @AfterEach
    void close() {
        warehouse.close();
    }

    @ParameterizedTest
    @EnumSource
    void exactNumbersArePromoted(Design.Kind kind) {
        Table table = create(kind, INTEGERS);
        Sandbox.commit(warehouse, table, List.of(Row.insert(1, 1L << 53), Row.insert(2, null)));

        assertThat(Rows.scan(evolve(table, FRACTIONS)))
                .containsExactlyInAnyOrder(Row.insert(1, 0x1p53), Row.insert(2, null));
    }

    @ParameterizedTest
    @EnumSource
    void aNumberThatWouldChangeForbidsItEvenOnceOverwritten(Design.Kind kind) {
        Table table = create(kind, INTEGERS);
        Sandbox.commit(warehouse, table, List.of(Row.insert(0, 0L)));
        Sandbox.commit(warehouse, table, List.of(Row.insert(1, INEXACT)));
        Sandbox.commit(warehouse, table, List.of(Row.insert(1, 1L)));
        assertRefused(table, FRACTIONS);

        table.maintenance().compactFully();
        assertRefused(table, FRACTIONS);
    }

    @Test
    void soDoesANestedOne() {
        Table table = create(Design.Kind.APPEND, "id INT, n ROW<m ARRAY<BIGINT>>");
        Sandbox.commit(warehouse, table, List.of(Row.insert(1, List.of(List.of(1L, -INEXACT)))));

        assertRefused(table, "id INT, n ROW<m ARRAY<DOUBLE>>");
    }

    @Test
    void soDoesOneThatWaitsInTheInbox() {
        Table table = Sandbox.create(
                warehouse, Design.of(Design.Kind.DEDUPLICATE, INTEGERS).with("bucket=1"));
        commitAsTask(table, "a", Row.insert(1, 1L));
        commitAsTask(table, "b", Row.insert(2, INEXACT));

        assertThat(Rows.scan(table)).containsExactly(Row.insert(1, 1L));
        assertRefused(table, FRACTIONS);
    }

    @Test
    void aWriterFromBeforeThePromotionCannotCommit() {
        Table table = create(Design.Kind.APPEND, INTEGERS);
        try (WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            TableWriter writer = session.writer(table);
            writer.write(Rows.batch(table, List.of(Row.insert(1, INEXACT))));
            Table promoted = evolve(table, FRACTIONS);

            assertThat(writer.commit(Map.of())).isInstanceOf(Outcome.Rejected.class);
            assertThat(Rows.scan(promoted)).isEmpty();
        }
    }

    private void commitAsTask(Table table, String partition, Row row) {
        try (WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            TableWriter writer =
                    session.writer(table, table.progress("log"), new Sharing(partition::equals, Duration.ofDays(1)));
            writer.write(Rows.batch(table, List.of(row)));
            committed(writer.commit(Map.of(partition, new Offset(1, -1))));
        }
    }

    private Table create(Design.Kind kind, String columns) {
        return Sandbox.create(warehouse, Design.of(kind, columns));
    }

    private void assertRefused(Table table, String columns) {
        assertFails(INVALID, () -> evolve(table, columns)).hasMessageContainingAll("'n'", "2^53");
        assertThat(warehouse.table(Sandbox.TABLE).schema()).isEqualTo(table.schema());
    }

    private static Table evolve(Table table, String columns) {
        return table.evolve(table.schema().withFields(Field.parseAll(columns)));
    }
}
