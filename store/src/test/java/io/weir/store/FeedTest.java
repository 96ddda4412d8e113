package io.weir.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.store.api.At;
import io.weir.store.api.ChangeSet;
import io.weir.store.api.Lane;
import io.weir.store.api.Position;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Table;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import io.weir.store.testing.PaimonValues;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.paimon.consumer.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tags, consumers and the feed, with Paimon as the other user of their files. */
class FeedTest {
    private static final Schema KEYED =
            Schema.parse("id INT, v ARRAY<ROW<s STRING>>").withPrimaryKey("id");

    private Sandbox sandbox;
    private Warehouse warehouse;
    private Table table;

    @BeforeEach
    void open(@TempDir Path folder) {
        sandbox = new Sandbox(folder);
        warehouse = sandbox.open();
    }

    @AfterEach
    void close() {
        warehouse.close();
    }

    @Test
    void tagsAreSharedWithPaimonAndKeepTheirRowsThroughExpiry() throws Exception {
        create(Map.of());
        commit(1, 1);
        table.tags().create("ours", At.LATEST);
        commit(1, 2);
        sandbox.paimon().open().createTag("theirs");
        commit(1, 3);
        table.maintenance().compactFully();
        table.maintenance().expireSnapshots();

        assertThat(earliest()).isEqualTo(4);
        assertThat(table.tags().list()).containsOnlyKeys("ours", "theirs");
        assertThat(sandbox.paimon().with("scan.tag-name", "ours").scan()).containsExactly(row(1, 1));
        assertThat(Rows.drain(table.scan(new At.Tag("theirs"), KEYED.names()))).containsExactly(row(1, 2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b c", "c b a", "b a c"})
    void droppingATagDeletesOnlyWhatItAloneKept(String order) throws Exception {
        create(Map.of());
        Map<String, List<Row>> kept = new HashMap<>();
        for (String tag : List.of("a", "b", "c")) {
            commit(kept.size(), 1);
            table.tags().create(tag, At.LATEST);
            kept.put(tag, Rows.scan(table));
        }
        commit(9, 1);
        table.maintenance().compactFully();
        table.maintenance().expireSnapshots();

        for (String dropped : order.split(" ")) {
            table.tags().drop(dropped);
            kept.remove(dropped);
            kept.forEach((tag, rows) -> assertThat(Rows.drain(table.scan(new At.Tag(tag), KEYED.names())))
                    .isEqualTo(rows));
            assertThat(sandbox.paimon().removeOrphans()).isEmpty();
        }
        assertThat(sandbox.paimon().scan()).hasSize(4);
    }

    @Test
    void consumersAreSharedWithPaimon() {
        create(Map.of());
        Snapshot first = commit(1, 1);
        table.consumers().save("ours", Position.after(first));
        var paimon = sandbox.paimon().open().consumerManager();
        paimon.resetConsumer("theirs", new Consumer(1));

        assertThat(paimon.consumer("ours").orElseThrow().nextSnapshot()).isEqualTo(2);
        assertThat(table.consumers().list())
                .isEqualTo(Map.of("ours", Position.after(first), "theirs", Position.before(1)));
    }

    @Test
    void aConsumerHoldsBackExpiryUntilItIsAbandoned() throws Exception {
        create(Map.of("consumer.expiration-time", "1 d"));
        table.consumers().save("idle", Position.before(1));
        table.consumers().save("live", Position.before(2));
        IntStream.range(0, 4).forEach(id -> commit(id, 1));
        table.maintenance().expireSnapshots();
        assertThat(earliest()).isOne();

        Files.setLastModifiedTime(
                sandbox.tableFolder().resolve("consumer/consumer-idle"),
                FileTime.from(Instant.now().minus(Duration.ofHours(25))));
        table.maintenance().expireSnapshots();

        assertThat(earliest()).isEqualTo(2);
        assertThat(table.consumers().list()).containsOnlyKeys("live");
    }

    @Test
    void expiryKeepsTheParentOfAnOverwriteThatAConsumerHasYetToRead() {
        create(Map.of());
        commit(1, 1);
        Position read = Position.after(commit(2, 1));
        table.consumers().save("reader", read);
        try (WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            session.writer(table).truncate(Map.of());
        }
        table.maintenance().expireSnapshots();

        assertThat(earliest()).isEqualTo(2);
        assertThat(read(read))
                .containsExactly(row(1, 1).as(RowKind.DELETE), row(2, 1).as(RowKind.DELETE));
    }

    @Test
    void aDifferenceComparesNestedValuesAndFindsKeysInOtherDynamicBuckets() throws Exception {
        create(Map.of("dynamic-bucket.target-row-num", "2"));
        Position read =
                Position.after(Sandbox.commit(warehouse, table, List.of(row(1, 1), row(2, 1), row(3, 1), row(4, 1))));
        table.consumers().pin("reader", read);

        var builder = sandbox.paimon().open().newBatchWriteBuilder().withOverwrite();
        try (var write = builder.newWrite();
                var commit = builder.newCommit()) {
            for (Row row : List.of(row(2, 1), row(3, 1), row(4, 2), row(5, 1))) {
                write.write(
                        PaimonValues.row(table.schema().fields(), row.values()),
                        (int) row.values().get(0) % 3);
            }
            commit.commit(write.prepareCommit());
        }

        assertThat(read(read))
                .containsExactly(
                        row(1, 1).as(RowKind.DELETE),
                        row(4, 1).as(RowKind.UPDATE_BEFORE),
                        row(4, 2).as(RowKind.UPDATE_AFTER),
                        row(5, 1));
    }

    @Test
    void lanesNeedFixedBuckets() {
        create(Map.of());

        assertThatThrownBy(() -> table.feed(new Lane(0, 2), Position.before(1))).hasMessageContaining("Use one lane");
    }

    private void create(Map<String, String> more) {
        Map<String, String> options = new HashMap<>(more);
        options.putAll(Map.of("snapshot.num-retained.min", "1", "snapshot.num-retained.max", "1"));
        table = warehouse.create(Sandbox.TABLE, KEYED, options);
    }

    private Snapshot commit(int id, int value) {
        return Sandbox.commit(warehouse, table, List.of(row(id, value)));
    }

    private List<Row> read(Position from) {
        List<Row> rows = new ArrayList<>();
        try (ChangeSet changes = table.feed(Lane.ALL, from).next().orElseThrow()) {
            Batch batch = new Batch(changes.schema().fields());
            while (changes.next(batch)) {
                rows.addAll(Rows.of(batch));
            }
        }
        return rows;
    }

    private long earliest() {
        return table.snapshot(new At.Earliest()).orElseThrow().id();
    }

    private static Row row(int id, int value) {
        return Row.insert(id, List.of(List.of("v" + value)));
    }
}
