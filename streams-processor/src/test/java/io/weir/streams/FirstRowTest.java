package io.weir.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.store.Weir;
import io.weir.store.api.Alteration;
import io.weir.store.api.At;
import io.weir.store.api.Env;
import io.weir.store.api.Inspection;
import io.weir.store.api.Lookup;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import io.weir.store.testing.FaultyStorage;
import io.weir.store.testing.PaimonTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirstRowTest {
    private static final long MINUTE = 60_000;
    private static final long DAY = 1440 * MINUTE;
    private static final long MIDNIGHT = Instant.parse("2026-03-01T00:00:00Z").toEpochMilli();
    private static final DedupWindow ONE_DAY = DedupWindow.sinceFirstSeen(Duration.ofHours(24));

    @TempDir
    Path folder;

    record Click(String id, long number) {}

    @ParameterizedTest
    @CsvSource({"1440, -1", "1440, 3", "90, -1", "5, 2", "4320, -1"})
    void randomClicksGiveTheOutputOfASequentialReference(long minutes, String buckets) throws Exception {
        long window = minutes * MINUTE;
        FirstRow<String, Click> firstRow = firstRow("t", Map.of("bucket", buckets))
                .window(DedupWindow.sinceFirstSeen(Duration.ofMinutes(minutes)));
        Random random = new Random(minutes);
        Map<String, List<Long>> kept = new HashMap<>();
        List<Long> winners = new ArrayList<>();
        long number = 0;
        for (int restart = 0; restart < 3; restart++) {
            try (Driven<Click, Click> driven = new Driven<>(folder, firstRow)) {
                for (int i = 0; i < 600; i++) {
                    Click click = new Click("c" + random.nextInt(250), number++);
                    List<Long> firsts = kept.computeIfAbsent(click.id, id -> new ArrayList<>());
                    long time = MIDNIGHT + random.nextLong(-2 * window, 2 * window);
                    if (!firsts.isEmpty() && random.nextBoolean()) {
                        time = firsts.get(0) + (random.nextBoolean() ? window : -window) + random.nextInt(-1, 2);
                    }
                    long at = time;
                    boolean wins = firsts.stream().noneMatch(first -> Math.abs(first - at) < window);
                    assertThat(driven.wins(click, time))
                            .as("%s at %s", click, time)
                            .isEqualTo(wins);
                    if (wins) {
                        firsts.add(time);
                        winners.add(click.number);
                    }
                    if (i % 250 == 249) {
                        driven.tick();
                        assertThat(driven.metric("tail-keys")).isZero();
                    }
                }
            }
        }
        assertThat(paimon("t").scan().stream()
                        .map(row -> row.values().get(1))
                        .sorted()
                        .toList())
                .isEqualTo(winners);
    }

    @Test
    void aDailyWindowFollowsItsZoneAcrossAChangeOfTheClocks() {
        FirstRow<String, Click> berlin = firstRow("t", Map.of()).window(DedupWindow.daily(ZoneId.of("Europe/Berlin")));
        try (Driven<Click, Click> driven = new Driven<>(folder, berlin)) {
            assertThat(driven.wins(new Click("a", 1), millis("2026-03-28T23:00:00Z")))
                    .isTrue();
            driven.tick();
            assertThat(driven.wins(new Click("a", 2), millis("2026-03-29T21:59:59.999Z")))
                    .isFalse();
            assertThat(driven.wins(new Click("a", 3), millis("2026-03-29T22:00:00Z")))
                    .isTrue();
            assertThat(driven.wins(new Click("a", 4), millis("2026-03-28T22:59:59.999Z")))
                    .isTrue();
            assertThat(List.of(driven.metric("winners-total"), driven.metric("duplicates-total")))
                    .containsExactly(3L, 1L);
        }
        assertRefused(berlin.window(DedupWindow.daily(ZoneOffset.UTC)), "its days are not those of Z");
    }

    @Test
    void aTailOfManySegmentsAnswersUntilTheTableDoes() {
        String padding = "x".repeat(4000);
        try (Driven<Click, Click> driven =
                new Driven<>(folder, firstRow("t", Map.of()).cacheBytes(1 << 20))) {
            for (int pass = 0; pass < 3; pass++) {
                for (int i = 0; i < 2000; i++) {
                    assertThat(driven.wins(new Click(padding + i, i), MIDNIGHT)).isEqualTo(pass == 0);
                }
                assertThat(driven.metric("tail-keys")).isEqualTo(pass < 2 ? 2000 : 0);
                if (pass == 1) {
                    driven.tick();
                }
            }
        }
    }

    @Test
    void metricsTellWhatWaitsForTheTableAndWhatWasReadFromIt() {
        try (Driven<Click, Click> driven = new Driven<>(folder, firstRow("t", Map.of()))) {
            driven.send(new Click("a", 1), MIDNIGHT);
            driven.send(new Click("b", 2), MIDNIGHT);
            assertThat(driven.metric("archive-lag")).isEqualTo(2);
            long beforeRefresh = System.currentTimeMillis();
            driven.tick();
            assertThat(driven.metric("archive-lag")).isZero();
            assertThat(driven.metric("refresh-age-ms")).isBetween(0L, System.currentTimeMillis() - beforeRefresh);
        }
        try (Driven<Click, Click> driven = new Driven<>(folder, firstRow("t", Map.of()))) {
            assertThat(driven.wins(new Click("a", 3), MIDNIGHT)).isFalse();
            driven.tick();
            assertThat(driven.wins(new Click("b", 4), MIDNIGHT)).isFalse();
            assertThat(driven.metric("cache-misses-total")).isOne();
        }
    }

    @Test
    void lateAndInvalidRecordsGoToTheirFallbacksAndStayOutOfTheTable() throws Exception {
        long now = System.currentTimeMillis();
        FirstRow<String, Click> strict =
                firstRow("t", Map.of("partition.expiration-time", "7 d")).window(ONE_DAY);
        try (Driven<Click, Click> driven = new Driven<>(folder, strict)) {
            assertThatThrownBy(() -> driven.send(new Click("a", 1), now - 7 * DAY))
                    .rootCause()
                    .hasMessageContaining("Use onLate");
        }
        try (Driven<Click, Click> driven = new Driven<>(folder, strict)) {
            assertThatThrownBy(() -> driven.send(new Click(null, 1), now))
                    .rootCause()
                    .hasMessageContainingAll("id", "Use onInvalid");
        }
        try (Driven<Click, Click> driven =
                new Driven<>(folder, strict.onLate(Fallback.forward()).onInvalid(Fallback.drop()))) {
            assertThat(driven.wins(new Click("a", 1), now - 7 * DAY)).isTrue();
            assertThat(driven.wins(null, now)).isFalse();
            assertThat(driven.wins(new Click("a", 2), Long.MAX_VALUE)).isFalse();
            assertThat(driven.wins(new Click("a", 3), now + 1000 * DAY)).isTrue();
            assertThat(driven.wins(new Click("a", 4), now - 4 * DAY)).isTrue();
            assertThat(List.of(driven.metric("late-total"), driven.metric("invalid-total")))
                    .containsExactly(1L, 2L);
        }
        assertThat(paimon("t").scan()).extracting(row -> row.values().get(1)).containsExactlyInAnyOrder(3L, 4L);
    }

    @Test
    void aSeedCountsAsItWasAtTheFirstStart() {
        try (Driven<Click, Click> old =
                new Driven<>(folder, firstRow("old", Map.of()).window(ONE_DAY))) {
            old.send(new Click("a", 1), MIDNIGHT - 1);
        }
        FirstRow<String, Click> seeded =
                firstRow("new", Map.of()).window(ONE_DAY).seedFrom(table("old", Map.of()));
        try (Driven<Click, Click> driven = new Driven<>(folder, seeded)) {
            assertThat(driven.wins(new Click("a", 2), MIDNIGHT + DAY - 2)).isFalse();
            assertThat(driven.wins(new Click("a", 3), MIDNIGHT + DAY - 1)).isTrue();
        }
        try (Driven<Click, Click> old =
                new Driven<>(folder, firstRow("old", Map.of()).window(ONE_DAY))) {
            old.send(new Click("b", 4), MIDNIGHT);
        }
        try (Driven<Click, Click> driven = new Driven<>(folder, seeded)) {
            assertThat(driven.wins(new Click("b", 5), MIDNIGHT)).isTrue();
        }
    }

    @Test
    void aTableWithAnotherWritersDynamicBucketsIsOnlyASeed() {
        try (Warehouse warehouse = Weir.open(folder.toString(), Env.system().withCacheDir(folder.resolve("cache")));
                WriteSession session = warehouse.session(1 << 20)) {
            Table old = warehouse.createAt(
                    "old", Schema.parse("id STRING").withPrimaryKey("id"), Map.of("merge-engine", "first-row"));
            TableWriter writer = session.writer(old);
            writer.write(new Batch(old.schema().fields()).add(RowKind.INSERT, "a"));
            writer.commit(Map.of());
        }
        assertRefused(firstRow("old", Map.of()), "another writer assigns its buckets. Use a new table, and seedFrom");
        try (Driven<Click, Click> driven =
                new Driven<>(folder, firstRow("new", Map.of()).seedFrom(table("old", Map.of())))) {
            assertThat(driven.wins(new Click("a", 1), MIDNIGHT)).isFalse();
            assertThat(driven.wins(new Click("b", 2), MIDNIGHT)).isTrue();
        }
    }

    @Test
    void aTableOfSeveralTasksIsVerifiedAndFoundByKey() {
        try (Driven<Click, Click> driven = new Driven<>(folder, firstRow("t", Map.of()))) {
            driven.send(new Click("a", 1), MIDNIGHT);
        }
        try (Warehouse warehouse = Weir.open(folder.toString(), Env.system().withCacheDir(folder.resolve("cache")));
                WriteSession session = warehouse.session(1 << 20)) {
            Table table = warehouse.findAt("t").orElseThrow();
            TableWriter otherTask = session.writer(table);
            otherTask.write(new Batch(table.schema().fields()).add(RowKind.INSERT, "b", 2L, null, 1));
            otherTask.commit(Map.of());
            List<String> faults = new ArrayList<>();
            table.inspection().verify(Inspection.Scope.RETAINED, faults::add);
            assertThat(faults).isEmpty();
            try (Lookup lookup = table.lookup(At.LATEST)) {
                Batch keys = new Batch(table.schema().select(List.of("id")));
                Stream.of("b", "none", "a").forEach(id -> keys.add(RowKind.INSERT, id));
                Batch rows = new Batch(table.schema().fields());
                lookup.find(keys, rows, new BitSet());
                assertThat(IntStream.range(0, rows.size()).mapToObj(rows.column(1)::get))
                        .containsExactly(2L, 1L);
            }
        }
    }

    @Test
    void aTableThatWouldHideRowsIsRefused() {
        FirstRow<String, Click> made = firstRow("t", Map.of()).window(ONE_DAY);
        try (Driven<Click, Click> driven = new Driven<>(folder, made)) {
            driven.send(new Click("a", 1), MIDNIGHT);
        }
        assertRefused(made.window(DedupWindow.forever()), "takes a window");
        assertRefused(made.window(DedupWindow.sinceFirstSeen(Duration.ofHours(2))), "values such as 1970-01-01-00");
        assertRefused(made.createIfAbsent("number"), "its key is [id], not [number]");
        assertRefused(made.timeField("number"), "its event time is in event_time");
        assertRefused(
                FirstRow.<String, Click>in(table("none", Map.of()), RowMapper.record(Click.class))
                        .forTestDriver(),
                "There is no table");
    }

    @Test
    void aWindowIsRefusedOnAnEmptyTableOfOtherPartitions() {
        FirstRow<String, Click> made = firstRow("t", Map.of()).window(DedupWindow.sinceFirstSeen(Duration.ofHours(2)));
        new Driven<>(folder, made).close();
        assertRefused(made.window(ONE_DAY), "values such as 1970-01-01.");
    }

    @Test
    void optionsThatWouldUndoTheWindowAreRefusedBeforeATableIsMade() {
        Map<String, String> oneDay = Map.of("partition.expiration-time", "1 d");
        assertRefused(firstRow("t", oneDay).window(ONE_DAY), "still within the window");
        assertRefused(
                firstRow("t", oneDay).window(DedupWindow.daily(ZoneId.of("America/Lima"))), "still within the window");
        assertRefused(firstRow("t", Map.of("merge-engine", "deduplicate")), "merge-engine has to be first-row");
        assertRefused(firstRow("t", Map.of()).timeField("id"), "its time column is id STRING");
        assertThat(folder.resolve("t")).doesNotExist();

        new Driven<>(folder, firstRow("t", oneDay).window(DedupWindow.daily(ZoneOffset.UTC))).close();
        assertRefused(firstRow("t", Map.of()).window(ONE_DAY), "still within the window");
    }

    @ParameterizedTest
    @CsvSource({
        "'id STRING, number BIGINT', number,    'its primary key is [number]. It must be [id]'",
        "'id STRING, number BIGINT', id number, 'its primary key is [id, number]. It must be [id]'",
        "id BIGINT,                  id,        its key has the column id BIGINT"
    })
    void aSeedWithAnotherKeyIsRefused(String columns, String key, String message) {
        try (Warehouse warehouse = Weir.open(folder.toString(), Env.system().withCacheDir(folder.resolve("cache")))) {
            warehouse.createAt("old", Schema.parse(columns).withPrimaryKey(key.split(" ")), Map.of());
        }
        assertRefused(firstRow("new", Map.of()).seedFrom(table("old", Map.of())), message);
    }

    @Test
    void theColumnThatHoldsTheBucketCanBeRenamedButNotDropped() {
        try (Driven<Click, Click> driven = new Driven<>(folder, firstRow("t", Map.of()))) {
            driven.send(new Click("a", 1), MIDNIGHT);
        }
        try (Warehouse warehouse = Weir.open(folder.toString(), Env.system().withCacheDir(folder.resolve("cache")))) {
            Table table = warehouse.findAt("t").orElseThrow();
            assertThatThrownBy(() -> table.alter(List.of(new Alteration.DropColumn(List.of("stream_task")))))
                    .hasMessageContaining("weir.bucket-column");
            assertThatThrownBy(() -> table.alter(List.of(new Alteration.ResetOption("weir.bucket-column"))))
                    .hasMessageContaining("weir.bucket-column");
            table.alter(List.of(new Alteration.RenameColumn(List.of("stream_task"), "task")));
        }
        try (Driven<Click, Click> driven = new Driven<>(folder, firstRow("t", Map.of()))) {
            assertThat(driven.wins(new Click("a", 2), MIDNIGHT)).isFalse();
            assertThat(driven.wins(new Click("b", 3), MIDNIGHT)).isTrue();
        }
    }

    @Test
    void aKeyIsNotGuessedWhileItsFileIsUnreadable() {
        try (Driven<Click, Click> driven =
                new Driven<>(folder, firstRow("default.db/t", Map.of()).window(ONE_DAY))) {
            driven.send(new Click("a", 1), MIDNIGHT);
        }
        FaultyStorage storage = new FaultyStorage(Weir.storage(folder.toString()));
        try (Warehouse warehouse = Weir.open(storage, Env.system().withCacheDir(folder.resolve("cache")));
                Driven<Click, Click> driven = new Driven<>(
                        folder,
                        FirstRow.<String, Click>in(
                                        WeirTable.in(warehouse, "t", Map.of()), RowMapper.record(Click.class))
                                .window(ONE_DAY)
                                .forTestDriver())) {
            storage.failOnce(call -> call.path().endsWith(".parquet"), FaultyStorage.When.BEFORE);
            assertThat(driven.wins(new Click("a", 2), MIDNIGHT)).isFalse();
            assertThat(storage.failures()).isOne();
        }
    }

    private void assertRefused(FirstRow<String, Click> firstRow, String message) {
        assertThatThrownBy(() -> new Driven<>(folder, firstRow)).hasStackTraceContaining(message);
    }

    private FirstRow<String, Click> firstRow(String name, Map<String, String> options) {
        return FirstRow.<String, Click>in(table(name, options), RowMapper.record(Click.class))
                .createIfAbsent("id")
                .forTestDriver();
    }

    private WeirTable table(String name, Map<String, String> options) {
        return WeirTable.at(folder.resolve(name).toString(), options);
    }

    private PaimonTable paimon(String name) {
        return new PaimonTable(folder.resolve(name), folder.resolve("paimon"));
    }

    private static long millis(String time) {
        return Instant.parse(time).toEpochMilli();
    }
}
