package io.weir.connect.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.store.api.At;
import io.weir.store.api.Position;
import io.weir.store.api.Table;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** What holds back expiry, and what happens when nothing did. */
class PinsTest extends SourceFixture {
    private static final Map<String, ?> LANE_0 = asConnectReads("{\"table\": \"db.t\", \"lane\": 0}");

    @Test
    void idleLanesMoveTheirPinsAndResumeAfterExpiry() {
        create(KEYED, LOOKUP, "bucket=4", KEEP_ONE);
        commit(inserts(0, 20, "a"));
        worker.start(2).drain();

        for (int round = 0; round < 8; round++) {
            commit("+U 0 v" + round);
            worker.drain();
            worker.idle();
        }
        table().maintenance().expireSnapshots();
        assertThat(id(new At.Earliest())).isEqualTo(id(At.LATEST)).isGreaterThan(8);

        worker.kill();
        commit(inserts(0, 20, "b"));
        commit("-D 7 b");
        assertThat(worker.start(3).drain()).hasSize(22);
        assertMirrored();
    }

    @Test
    void aLaneWhoseRecordsAreAllFilteredMovesItsPinWithoutAnOffset() {
        create(KEYED, LOOKUP, KEEP_ONE);
        commit("+I 1 a");
        worker.start(1);
        commit("+I 2 a");
        worker.drain(0, worker::acknowledge);
        worker.idle();
        worker.kill();
        commit("+I 3 a");

        assertThat(worker.offsets).isEmpty();
        assertThat(id(new At.Earliest())).isEqualTo(2);
        assertThat(events(worker.start(1).drain())).containsExactly("c 3 >a");
    }

    @Test
    void aPinWaitsForTheSlowestRecordAndTheLagShowsIt() {
        create(KEYED, LOOKUP, KEEP_ONE);
        worker.start(1);
        commit("+I 1 a", "+I 2 a");
        commit("+I 3 a");
        List<SourceRecord> inFlight = new ArrayList<>();
        worker.drain(0, inFlight::add);

        inFlight.subList(1, 3).forEach(worker::acknowledge);
        worker.idle();
        assertThat(table().maintenance().expireSnapshots()).isZero();
        assertThat(worker.metric("lag-snapshots")).isEqualTo(2);
        worker.advance(Duration.ofHours(1));
        assertThat(worker.metric("lag-ms")).isBetween(1_800_000L, 3_700_000L);

        worker.acknowledge(inFlight.get(0));
        worker.idle();
        assertThat(table().maintenance().expireSnapshots()).isOne();
        assertThat(worker.metric("lag-snapshots")).isZero();
        assertThat(worker.metric("lag-ms")).isZero();
    }

    @Test
    void allLanesArePinnedBeforeAnyTaskRuns() {
        create(KEYED, LOOKUP, "bucket=4", KEEP_ONE);
        commit(inserts(0, 9, "a"));
        worker.with("name", "a/b é").start(1).kill();
        commit("+U 1 b");
        table().maintenance().compactFully();
        truncate();

        assertThat(table().consumers().list()).hasSize(4).containsKey("weir-source.a%2Fb%20%C3%A9.3-of-4");
        assertThat(byKey(worker.start(4).drain()).get(1)).containsExactly("r 1 >a", "u 1 a>b", "d 1 b>", "tombstone 1");
    }

    @Test
    void anExpiredPositionFailsAtOnceAndAResetStartsOver() {
        create(KEYED, LOOKUP, KEEP_ONE);
        commit("+I 1 a");
        worker.start(1).drain();
        worker.close();
        table().consumers().drop("weir-source.src.0-of-1");
        commit("+I 2 a");
        commit("+I 3 a");

        assertThatThrownBy(() -> worker.start(1).poll(0))
                .isInstanceOf(ConnectException.class)
                .hasMessageContainingAll("db.t", "snapshot 1 has expired", "snapshot 3", "reset its offsets");

        worker.close();
        worker.reset();
        assertThat(events(worker.start(1).drain())).containsExactly("r 1 >a", "r 2 >a", "r 3 >a");
    }

    @Test
    void aQuietLaneThatLostItsPinDoesNotSkipToTheLatest() {
        create(KEYED, LOOKUP, "bucket=2");
        worker.with("weir.scan.mode", "latest").start(1);
        commit("+I 1 a");
        worker.drain();
        worker.close();
        table().consumers().list().keySet().forEach(table().consumers()::drop);
        commit(inserts(2, 20, "a"));

        assertThatThrownBy(() -> worker.start(1)).hasMessageContainingAll("db.t", "would skip changes", "reset");

        worker.reset();
        assertThat(worker.start(1).drain()).isEmpty();
    }

    @Test
    void aResetReachesLanesWithoutAnOffsetAndOutlastsATaskThatStopsLate() {
        create(KEYED, LOOKUP, "bucket=2");
        commit("+I 1 a");
        assertThat(worker.with("weir.scan.mode", "latest").start(1).drain()).isEmpty();

        worker.reset();
        worker.close();

        assertThat(table().consumers().list()).isEmpty();
        assertThat(events(worker.with("weir.scan.mode", "latest-full").start(1).drain()))
                .containsExactly("r 1 >a");
    }

    @Test
    void aPatchRewindsBehindThePin() {
        create(KEYED, LOOKUP);
        commit("+I 1 a");
        commit("+U 1 b");
        worker.start(1).drain();
        worker.close();

        worker.alter(Map.of(LANE_0, Map.of("lanes", 1, "snapshot", 2)));

        assertThat(events(worker.start(1).drain())).containsExactly("u 1 a>b");
    }

    @Test
    void theManualsPatchIsAccepted() throws IOException {
        Matcher example = Pattern.compile("\"partition\": (\\{.*?}), \"offset\": (\\{.*?})")
                .matcher(Files.readString(Path.of("../docs/source.md")));
        assertThat(example.find()).isTrue();
        Table orders = warehouse.create("shop.orders", KEYED, Map.of());

        worker.alter(Map.of(asConnectReads(example.group(1)), asConnectReads(example.group(2))));

        assertThat(orders.consumers().list().values()).containsExactly(Position.before(42));
    }

    @Test
    void aWrongPatchIsRefused() {
        create(KEYED, KEEP_ONE);
        commit("+I 1 a");
        commit("+I 2 a");
        Map<String, ?> reordered = asConnectReads("{\"lane\": 0, \"table\": \"db.t\"}");

        assertPatchRefused(LANE_0, Map.of("lanes", 1, "snapshot", 1), "has expired");
        assertPatchRefused(LANE_0, Map.of("lanes", 2, "snapshot", 2), "\"lanes\" is 1");
        assertPatchRefused(LANE_0, Map.of("lanes", 1, "snapshot-id", 2), "such as");
        assertPatchRefused(LANE_0, Map.of("lanes", 1, "snapshot", 2.5), "such as");
        assertPatchRefused(Map.of("table", "db.t"), Map.of("lanes", 1, "snapshot", 2), "a table and a lane");
        assertPatchRefused(reordered, Map.of("lanes", 1, "snapshot", 2), "in this order");
        assertPatchRefused(reordered, null, "in this order");
        assertThat(table().consumers().list()).isEmpty();
    }

    @Test
    void anotherNumberOfLanesNeedsAReset() {
        create(KEYED, "bucket=4");
        commit(inserts(0, 9, "a"));
        worker.start(1).drain();
        worker.close();

        assertThatThrownBy(() -> worker.with("weir.lanes", 2).start(1)).hasMessageContainingAll("weir.lanes", "reset");
        worker.reset();
        assertThat(worker.start(8).taskCount()).isEqualTo(2);
        assertThat(worker.drain()).hasSize(9);
    }

    @Test
    void anIdleTableCostsOneProbeAPollHoweverManyLanesItHas() {
        create(KEYED, "bucket=8");
        commit(inserts(0, 40, "a"));
        worker.start(1).drain();
        worker.idle();
        worker.storageCalls.set(0);

        for (int poll = 0; poll < 20; poll++) {
            worker.advance(Duration.ofMillis(200));
            worker.poll(0);
        }

        assertThat(worker.storageCalls).hasValue(20);
    }

    private void assertPatchRefused(Map<String, ?> partition, Map<String, ?> offset, String message) {
        assertThatThrownBy(() -> worker.alter(Collections.singletonMap(partition, offset)))
                .isInstanceOf(ConnectException.class)
                .hasMessageContaining(message);
    }

    /** Connect passes a request through its converter, and the keys' order can survive that. */
    @SuppressWarnings("unchecked") // A JSON object becomes a map with text keys.
    private static Map<String, ?> asConnectReads(String json) {
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", "false"), true);
            return (Map<String, ?>) converter
                    .toConnectData("", json.getBytes(StandardCharsets.UTF_8))
                    .value();
        }
    }

    private long id(At at) {
        return table().snapshot(at).orElseThrow().id();
    }
}
