package io.weir.store;

import static io.weir.store.testing.Checks.committed;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.At;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import io.weir.store.data.RowKind;
import io.weir.store.testing.Design;
import io.weir.store.testing.Sandbox;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Commits of more rows than a stage takes at a time. */
class LargeCommitTest {
    private static final String COLUMNS = "id BIGINT, n BIGINT";
    private static final int ROWS = 30_000;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"2, 64000000", "5000, 64000000", "1000000, 64000000", "2, 200000", "5000, 200000"})
    void theInputProducerKeepsEachKeysLastRecordAndLogsAll(int keys, long memory) {
        try (Warehouse warehouse = new Sandbox(folder).open()) {
            Table table = Sandbox.create(
                    warehouse, Design.of(Design.Kind.DEDUPLICATE_INPUT, COLUMNS).with("bucket=1"));
            Batch rows = randomRows(table, keys);
            Map<Long, List<Object>> last = new TreeMap<>();
            for (int row = 0; row < ROWS; row++) {
                last.put((Long) rows.column(0).get(row), rows.row(row));
            }

            commit(warehouse, table, rows, memory);

            assertThat(scan(table)).isEqualTo(List.copyOf(last.values()));
            assertThat(table.snapshot(At.LATEST).orElseThrow().storedRows()).isEqualTo(last.size());
            assertThat(footerOf("changelog-").getNum_rows()).isEqualTo(ROWS);
        }
    }

    /** A buffer's addresses hold a row's length only up to a megabyte. */
    @Test
    void rowsAroundAMegabyteSpillWhole() {
        try (Warehouse warehouse = new Sandbox(folder).open()) {
            Table table = Sandbox.create(
                    warehouse,
                    Design.of(Design.Kind.DEDUPLICATE, "id BIGINT, text STRING").with("bucket=1"));
            Batch rows = new Batch(table.schema().fields());
            IntStream.rangeClosed(-10, 2)
                    .forEach(excess -> rows.add(RowKind.INSERT, rows.size(), "small")
                            .add(RowKind.INSERT, rows.size(), "x".repeat((1 << 20) + excess) + "."));

            commit(warehouse, table, rows, 200_000);

            List<List<Object>> stored = scan(table);
            assertThat(stored.size()).isEqualTo(rows.size());
            assertThat(IntStream.range(0, rows.size())
                            .filter(row -> !stored.get(row).equals(rows.row(row))))
                    .isEmpty();
        }
    }

    @Test
    void aRowGroupEndsAtTheBlockSize() {
        try (Warehouse warehouse = new Sandbox(folder).open()) {
            Table table = Sandbox.create(
                    warehouse, Design.of(Design.Kind.DEDUPLICATE, COLUMNS).with("bucket=1", "file.block-size=64 kb"));

            commit(warehouse, table, randomRows(table, Integer.MAX_VALUE), 64 << 20);

            assertThat(footerOf("data-").getRow_groups())
                    .hasSizeGreaterThan(2)
                    .allSatisfy(group ->
                            assertThat(group.getTotal_compressed_size()).isLessThan(128 << 10));
        }
    }

    private static Batch randomRows(Table table, int keys) {
        Random random = new Random(keys);
        Batch rows = new Batch(table.schema().fields());
        while (rows.size() < ROWS) {
            rows.add(RowKind.INSERT, random.nextInt(keys), random.nextLong());
        }
        return rows;
    }

    private static void commit(Warehouse warehouse, Table table, Batch rows, long memory) {
        try (WriteSession session = warehouse.session(memory)) {
            TableWriter writer = session.writer(table);
            writer.write(rows);
            committed(writer.commit(Map.of()));
        }
    }

    private static List<List<Object>> scan(Table table) {
        List<List<Object>> rows = new ArrayList<>();
        Batch batch = new Batch(table.schema().fields());
        try (Cursor cursor = table.scan(At.LATEST, table.schema().names())) {
            while (cursor.next(batch)) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row));
                }
            }
        }
        return rows;
    }

    private FileMetaData footerOf(String prefix) {
        List<Path> files = Sandbox.files(new Sandbox(folder).tableFolder()).stream()
                .filter(file -> file.getFileName().toString().startsWith(prefix))
                .toList();
        assertThat(files).hasSize(1);
        try {
            byte[] file = Files.readAllBytes(files.get(0));
            int length = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
            return Util.readFileMetaData(new ByteArrayInputStream(file, file.length - 8 - length, length));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
