package io.weir.store;

import static io.weir.store.testing.Checks.assertFails;
import static io.weir.store.testing.Checks.committed;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.At;
import io.weir.store.api.ChangeStream;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.store.testing.Design;
import io.weir.store.testing.ManualClock;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Sandbox;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A table looks after itself: its runs, its small files, its snapshots and its local files stay bounded. */
class UpkeepTest {
    private static final String COLUMNS = "id INT, v STRING";
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

    private Sandbox sandbox;

    @BeforeEach
    void start(@TempDir Path folder) {
        sandbox = new Sandbox(folder);
    }

    @ParameterizedTest
    @EnumSource(names = "APPEND", mode = EnumSource.Mode.EXCLUDE)
    void theStopTriggerHoldsWhenNoBackgroundTaskEverRuns(Design.Kind kind) {
        Design design =
                Design.of(kind, COLUMNS).with("num-sorted-run.compaction-trigger=2", "num-sorted-run.stop-trigger=4");
        try (Warehouse warehouse = sandbox.open();
                WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            Table table = Sandbox.create(warehouse, design);
            commitRounds(table, session.writer(table), 15);

            for (long id = 1; id <= id(table, At.LATEST); id++) {
                assertThat(table.buckets(new At.SnapshotId(id)).get(0).sortedRuns())
                        .isBetween(1, 4);
            }
            assertThat(Rows.scan(table)).hasSize(150);
        }
    }

    @Test
    void anAppendTablesSmallFilesAreJoined() {
        try (Warehouse warehouse = sandbox.open();
                WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            Table table = Sandbox.create(warehouse, Design.of(Design.Kind.APPEND, COLUMNS));
            TableWriter writer = session.writer(table);
            commitRounds(table, writer, 12);

            writer.awaitUpkeep();

            assertThat(table.buckets(At.LATEST).get(0).files()).isLessThan(5);
            assertThat(Rows.scan(table)).hasSize(120).doesNotHaveDuplicates();
            assertThat(Rows.changes(table, 1, Long.MAX_VALUE)).hasSize(120);
        }
    }

    @Test
    void filesThatCompressFarBelowTheirEstimateAreJoinedOnce() {
        try (Warehouse warehouse = sandbox.open();
                WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            Table table = Sandbox.create(
                    warehouse, Design.of(Design.Kind.APPEND, COLUMNS).with("target-file-size=32 kb"));
            TableWriter writer = session.writer(table);
            for (int round = 0; round < 5; round++) {
                writer.write(Rows.batch(table, List.of(Row.insert(round, "x".repeat(100_000)))));
                committed(writer.commit(Map.of()));
            }

            for (int step = 0; step < 3; step++) {
                sandbox.executor().runAll();
                writer.upkeep();
            }

            assertThat(table.buckets(At.LATEST).get(0).files()).isEqualTo(1);
            assertThat(id(table, At.LATEST)).isEqualTo(6);
            assertThat(Rows.scan(table)).hasSize(5);
        }
    }

    @Test
    void keyIndexesStayWhileTheirBucketIsInUse() {
        ManualClock clock = new ManualClock();
        try (Warehouse warehouse = Weir.open(sandbox.storage(), sandbox.env().withClock(clock));
                WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            Table table = Sandbox.create(warehouse, Design.of(Design.Kind.FIRST_ROW_LOOKUP, COLUMNS));
            try (TableWriter writer = session.writer(table)) {
                for (int round = 0; round < 12; round++) {
                    commitRounds(table, writer, 1);
                    clock.advance(Duration.ofMinutes(20));
                }
            }

            TableWriter next = session.writer(table);
            commitRounds(table, next, 1);

            assertThat(next.status().indexHits()).isEqualTo(1);
            assertThat(next.status().indexMisses()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void expiryLeavesExactlyTheFilesOfRetainedSnapshots(Design.Kind kind) throws Exception {
        Design design = Design.of(kind, COLUMNS)
                .with("snapshot.num-retained.min=1", "snapshot.num-retained.max=3", "manifest.merge-min-count=4");
        try (Warehouse warehouse = Weir.open(sandbox.storage(), sandbox.threadedEnv());
                WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            Table table = Sandbox.create(warehouse, design);
            TableWriter writer = session.writer(table);
            commitRounds(table, writer, 20);

            writer.awaitUpkeep();

            long earliest = id(table, new At.Earliest());
            assertThat(earliest).isEqualTo(id(table, At.LATEST) - 2);
            assertThat(sandbox.paimon().removeOrphans()).isEmpty();
            assertThat(sandbox.paimon().with("scan.snapshot-id", "" + earliest).scan())
                    .hasSizeBetween(180, 200);
            assertThat(sandbox.paimon().stream(earliest)).isEqualTo(Rows.changes(table, earliest, Long.MAX_VALUE));
            assertFails(WeirException.Kind.INVALID, () -> table.snapshot(new At.SnapshotId(earliest - 1)))
                    .hasMessageContaining("expired");
            assertFails(WeirException.Kind.INVALID, () -> Rows.changes(table, earliest - 1, earliest))
                    .hasMessageContaining("expired");
        }
    }

    @Test
    void aSnapshotExpiresOnceItsSuccessorIsOldEnough() {
        Design design = Design.of(Design.Kind.APPEND, COLUMNS)
                .with("snapshot.num-retained.min=1", "snapshot.time-retained=1 h");
        for (int minutes : List.of(0, 10, 20)) {
            try (Warehouse warehouse = openAt(minutes)) {
                Table table = minutes == 0 ? Sandbox.create(warehouse, design) : warehouse.table(Sandbox.TABLE);
                Sandbox.commit(warehouse, table, List.of(Row.insert(minutes, "v")));
            }
        }
        try (Warehouse warehouse = openAt(69)) {
            Table table = warehouse.table(Sandbox.TABLE);
            assertThat(table.maintenance().expireSnapshots()).isZero();
            assertThat(id(table, new At.Time(NOON.plus(Duration.ofMinutes(10)))))
                    .isEqualTo(2);
            assertThat(id(table, new At.Time(NOON.plus(Duration.ofMinutes(9))))).isEqualTo(1);
        }
        try (Warehouse warehouse = openAt(71)) {
            assertThat(warehouse.table(Sandbox.TABLE).maintenance().expireSnapshots())
                    .isEqualTo(1);
        }
        try (Warehouse warehouse = openAt(10_000)) {
            Table table = warehouse.table(Sandbox.TABLE);
            assertThat(table.maintenance().expireSnapshots()).isEqualTo(1);
            assertThat(Rows.scan(table)).hasSize(3);
        }
    }

    @ParameterizedTest
    @EnumSource
    void rowsBeyondTheBudgetStayInvisibleAndLeaveNothingWhenDropped(Design.Kind kind) throws Exception {
        try (Warehouse warehouse = sandbox.open()) {
            Table table = Sandbox.create(warehouse, Design.of(kind, COLUMNS));
            Sandbox.commit(warehouse, table, List.of(Row.insert(-1, "committed")));
            try (WriteSession session = warehouse.session(64 << 10)) {
                TableWriter writer = session.writer(table);
                assertThat(session.isFull()).isFalse();
                for (int round = 0; round < 20; round++) {
                    writer.write(Rows.batch(table, rows(round, 1000)));
                }

                assertThat(session.isFull()).isTrue();
                assertThat(Rows.scan(table)).containsExactly(Row.insert(-1, "committed"));
            }
        }
        assertThat(sandbox.paimon().removeOrphans()).isEmpty();
        assertThat(Sandbox.files(sandbox.cache()).stream()
                        .mapToLong(file -> file.toFile().length())
                        .sum())
                .isLessThan(10_000);
    }

    @Test
    void aChangeStreamSeesLaterCommits() {
        try (Warehouse warehouse = sandbox.open()) {
            Table table = Sandbox.create(warehouse, Design.of(Design.Kind.DEDUPLICATE_LOOKUP, COLUMNS));
            Batch batch = new Batch(table.schema().fields());
            try (ChangeStream stream = table.changes(1, 2)) {
                for (int id = 1; id <= 2; id++) {
                    assertThat(stream.poll(batch)).isFalse();
                    Sandbox.commit(warehouse, table, List.of(Row.insert(id, "v")));
                    assertThat(stream.poll(batch)).isTrue();
                    assertThat(Rows.of(batch)).containsExactly(Row.insert(id, "v"));
                    assertThat(stream.snapshotId()).isEqualTo(id);
                }
                Sandbox.commit(warehouse, table, List.of(Row.insert(3, "beyond the end")));
                assertThat(stream.poll(batch)).isFalse();
            }
        }
    }

    private Warehouse openAt(int minutesAfterNoon) {
        Clock clock = Clock.fixed(NOON.plus(Duration.ofMinutes(minutesAfterNoon)), ZoneOffset.UTC);
        return Weir.open(sandbox.storage(), sandbox.env().withClock(clock));
    }

    private static void commitRounds(Table table, TableWriter writer, int rounds) {
        for (int round = 0; round < rounds; round++) {
            writer.write(Rows.batch(table, rows(round, 10)));
            committed(writer.commit(Map.of()));
        }
    }

    /** New keys in every round, over ranges that overlap. */
    private static List<Row> rows(int round, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> Row.insert(100 * i + round, "round " + round))
                .toList();
    }

    private static long id(Table table, At at) {
        return table.snapshot(at).orElseThrow().id();
    }
}
