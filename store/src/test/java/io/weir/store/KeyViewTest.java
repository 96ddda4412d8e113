package io.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Env;
import io.weir.store.api.KeyView;
import io.weir.store.api.RowEncoder;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import io.weir.store.internal.lookup.Probers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyViewTest {
    private static final int ROWS = 20_000;

    @TempDir
    Path folder;

    @Test
    void anEmptyCacheGivesTheSameAnswersBeforeAndAfterALargeFileIsIndexed() {
        fill();
        List<Runnable> background = new ArrayList<>();
        try (Warehouse warehouse = Weir.open(location(), env("reader").withExecutor(background::add));
                KeyView view = warehouse.table("t").keyView(bucket -> true)) {
            Table table = warehouse.table("t");
            view.prefetch(Set.of("")).run();
            assertThat(view.isIndexing()).isTrue();
            assertAnswers(table, view);

            background.forEach(Runnable::run);
            assertThat(view.isIndexing()).isFalse();
            assertAnswers(table, view);
            assertThat(view.cacheMisses()).isOne();
        }
    }

    @Test
    void answersForMoreBucketsThanStayOpen() {
        int partitions = Probers.MOST_BUCKETS + 10;
        try (Warehouse warehouse = Weir.open(location(), env("both"));
                WriteSession session = warehouse.session(16 << 20)) {
            Table table = warehouse.create(
                    "t",
                    new Schema(Field.parseAll("part STRING, id BIGINT"), List.of("part", "id"), List.of("part")),
                    Map.of("bucket", "1", "merge-engine", "first-row"));
            Batch rows = new Batch(table.schema().fields());
            LongStream.range(0, partitions).forEach(id -> rows.add(RowKind.INSERT, "p" + id, id));
            TableWriter writer = session.writer(table);
            writer.write(rows);
            writer.commit(Map.of());
            BytesColumn keys = (BytesColumn) Column.of(DataType.BYTES);
            RowEncoder encoder = table.rowEncoder();
            IntStream.range(0, partitions).forEach(row -> encoder.appendKey(rows, row, keys));

            try (KeyView view = table.keyView(bucket -> true)) {
                view.prefetch(Set.of()).run();
                // The second pass meets buckets that were closed to make room.
                assertThat(IntStream.range(0, 2 * partitions)
                                .map(probe -> probe % partitions)
                                .filter(row -> view.find("p" + row, 0, keys, row) == KeyView.ABSENT))
                        .isEmpty();
            }
        }
    }

    /** Even ids, each with a time of its own. */
    private void fill() {
        try (Warehouse warehouse = Weir.open(location(), env("writer"));
                WriteSession session = warehouse.session(16 << 20)) {
            Table table = warehouse.create(
                    "t",
                    Schema.parse("id BIGINT, at BIGINT").withPrimaryKey("id"),
                    Map.of("bucket", "1", "merge-engine", "first-row", "weir.dedup.time-field", "at"));
            Batch rows = new Batch(table.schema().fields());
            LongStream.range(0, ROWS).forEach(i -> rows.add(RowKind.INSERT, 2 * i, 2 * i + 7));
            TableWriter writer = session.writer(table);
            writer.write(rows);
            writer.commit(Map.of());
        }
    }

    private static void assertAnswers(Table table, KeyView view) {
        for (long id : new long[] {-1, 0, 1, ROWS, ROWS + 1, 2 * ROWS - 2, 2 * ROWS}) {
            BytesColumn key = (BytesColumn) Column.of(DataType.BYTES);
            table.rowEncoder().appendKey(new Batch(table.schema().fields()).add(RowKind.INSERT, id, 0L), 0, key);
            boolean isStored = id % 2 == 0 && id < 2 * ROWS;
            assertThat(view.find("", 0, key, 0)).as("id %s", id).isEqualTo(isStored ? id + 7 : KeyView.ABSENT);
        }
    }

    private String location() {
        return folder.resolve("lake").toString();
    }

    private Env env(String cache) {
        return Env.system().withCacheDir(folder.resolve(cache));
    }
}
