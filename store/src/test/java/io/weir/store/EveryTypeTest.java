package io.weir.store;

import static io.weir.store.testing.Checks.assertChanges;
import static io.weir.store.testing.Checks.assertFinds;

import io.weir.store.api.At;
import io.weir.store.api.Lookup;
import io.weir.store.api.Table;
import io.weir.store.api.Warehouse;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import io.weir.store.testing.Design;
import io.weir.store.testing.Model;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Sandbox;
import io.weir.store.testing.Traffic;
import io.weir.store.testing.Types;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** What random tables reach only by luck: each type in each place, and more rows than fit one batch or page. */
class EveryTypeTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @FieldSource("io.weir.store.testing.Types#SCALARS")
    void asAKey(DataType type) throws Exception {
        Design design = Design.of(Design.Kind.DEDUPLICATE_LOOKUP, "k " + type + " NOT NULL, v INT");

        takeTurns(design.with("bucket=2"), 60);
    }

    @Test
    void asAValueAtAnyDepth() throws Exception {
        List<Field> scalars = new ArrayList<>();
        Types.SCALARS.forEach(type -> scalars.add(Field.of("c" + scalars.size(), type)));
        DataType row = DataType.row(scalars);
        List<Field> fields = new ArrayList<>(Field.parseAll("id BIGINT NOT NULL"));
        fields.addAll(scalars);
        fields.add(Field.of("in_row", row));
        fields.add(Field.of("in_lists", DataType.map(DataType.STRING.notNull(), DataType.array(row))));

        takeTurns(Design.of(Design.Kind.DEDUPLICATE_LOOKUP, new Schema(fields, List.of("id"), List.of())), 200);
    }

    @Test
    void inTensOfThousandsOfRows() throws Exception {
        Design design = Design.of(
                Design.Kind.DEDUPLICATE_LOOKUP,
                "k STRING NOT NULL, n BIGINT, tags ARRAY<STRING>, r ROW<s STRING, m MAP<INT NOT NULL, BYTES>>");

        takeTurns(design.with("bucket=1", "target-file-size=256 kb"), 20_000);
    }

    /** Each engine has to find the other's rows, which it can only if both order and hash keys alike. */
    private void takeTurns(Design design, int rowsPerCommit) throws Exception {
        Sandbox sandbox = new Sandbox(folder);
        Traffic traffic = new Traffic(design, 2 * rowsPerCommit, new Random(5));
        Model model = new Model(design);
        try (Warehouse warehouse = sandbox.open()) {
            Table table = Sandbox.create(warehouse, design);
            for (int turn = 0; turn < 3; turn++) {
                List<Row> rows = traffic.mixedRows(design, rowsPerCommit);
                long from = sandbox.paimon().latest() + 1;
                if (turn == 1) {
                    sandbox.paimon().commit(rows);
                    assertChanges("Paimon's changes", Rows.changes(table, from, Long.MAX_VALUE), model, rows);
                } else {
                    Sandbox.commit(warehouse, table, rows);
                    assertChanges("Weir's changes", sandbox.paimon().stream(from), model, rows);
                }
                model = model.apply(rows);
            }
            Rows.assertSame("Weir's scan", Rows.scan(table), model.rows());
            try (Lookup lookup = table.lookup(At.LATEST)) {
                assertFinds("lookup", lookup::find, model, traffic.keys(design, rowsPerCommit));
            }
            table.maintenance().compactFully();
            Rows.assertSame("Paimon's scan", sandbox.paimon().scan(), model.rows());
        }
    }
}
