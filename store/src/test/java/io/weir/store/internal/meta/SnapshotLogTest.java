package io.weir.store.internal.meta;

import static io.weir.store.api.WeirException.Kind.CORRUPT;
import static io.weir.store.api.WeirException.Kind.INVALID;
import static io.weir.store.internal.FakeTable.bucket;
import static io.weir.store.internal.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.At;
import io.weir.store.internal.FakeTable;
import io.weir.store.internal.commit.Committer;
import io.weir.store.testing.FaultyStorage.When;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotLogTest {
    private final FakeTable table = FakeTable.unkeyed();
    private final SnapshotLog log = table.dir.snapshots();

    @Test
    void hasNothingButAnEmptyLatestAtFirst() {
        assertThat(log.find(At.LATEST)).isEmpty();
        assertThat(log.latestId()).isZero();
        assertThat(log.earliestId()).isZero();
        assertThat(table.latest().buckets()).isEmpty();
        assertRefused(INVALID, "nothing has been committed", () -> log.find(new At.Earliest()));
        assertRefused(INVALID, "nothing has been committed", () -> log.find(new At.Time(Instant.MAX)));
    }

    @Test
    void findsSnapshotsByIdTimeAndTag() {
        Instant start = table.clock.instant();
        commit(9);
        table.memory.copy("t/snapshot/snapshot-2", "t/tag/tag-old");
        table.memory.delete(List.of("t/snapshot/snapshot-1", "t/snapshot/snapshot-2"));

        assertThat(id(new At.Earliest())).isEqualTo(3);
        assertThat(id(new At.Tag("old"))).isEqualTo(2);
        for (int id = 3; id <= 9; id++) {
            assertThat(id(new At.Time(start.plusSeconds(id)))).isEqualTo(id);
            assertThat(id(new At.Time(start.plusSeconds(id).plusMillis(999)))).isEqualTo(id);
        }
        assertRefused(INVALID, "snapshots 3", () -> id(new At.Time(start.plusSeconds(2))));
        assertRefused(INVALID, "to 9", () -> id(new At.SnapshotId(10)));
        assertRefused(INVALID, "Its tags are [old]", () -> id(new At.Tag("old/../../snapshot/snapshot-3")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "junk", "-1", "1", "2", "4", "6", "19", "20", "21", "99999999999999999999"})
    void isNotMisledByHints(String hint) {
        commit(20);
        table.memory.delete(List.of("t/snapshot/snapshot-1", "t/snapshot/snapshot-3", "t/snapshot/snapshot-4"));
        log.hintEarliest(5);

        table.memory.put("t/snapshot/LATEST", hint.getBytes(UTF_8));
        assertThat(log.latestId()).isEqualTo(20);

        log.hintEarliest(1);
        assertThat(log.earliestId()).isEqualTo(5);
    }

    @Test
    void refreshesWithTwoProbesOrByDeltas() {
        commit(3);
        Version known = table.latest();
        long before = table.faults.operations();
        assertThat(table.dir.refresh(known)).isSameAs(known);
        assertThat(table.faults.operations() - before).isEqualTo(2);

        commit(2);
        table.faults.failOnce(
                call -> call.path().endsWith(known.manifests().get(0).name()), When.BEFORE);
        assertThat(table.dir.refresh(known).entries())
                .isEqualTo(table.latest().entries())
                .hasSize(5);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void seesThroughARollbackThatReusesIds(int commitsAfterwards) {
        commit(3);
        Version known = table.latest();
        table.memory.delete(List.of("t/snapshot/snapshot-3", "t/snapshot/snapshot-2"));
        commit(commitsAfterwards);

        assertThat(table.dir.refresh(known).entries()).isEqualTo(table.latest().entries());
    }

    @Test
    void reportsEveryDamagedMetadataFileByName() {
        commit(1);
        for (String path : table.memory.paths()) {
            if (path.matches(".*/(manifest|snapshot|schema)-.*")) {
                byte[] intact = table.memory.read(path).orElseThrow();
                for (int length : new int[] {0, intact.length / 2, intact.length - 1}) {
                    table.memory.put(path, Arrays.copyOf(intact, length));
                    assertRefused(
                            CORRUPT,
                            path,
                            () -> TableDir.open(table.memory, table.dir.env(), "t", "t")
                                    .orElseThrow()
                                    .version(At.LATEST));
                }
                table.memory.put(path, intact);
            }
        }
        String manifest =
                table.dir.manifests().path(table.latest().manifests().get(0).name());
        byte[] flipped = table.memory.read(manifest).orElseThrow();
        flipped[flipped.length - 40] ^= 1;
        table.memory.put(manifest, flipped);
        assertRefused(CORRUPT, manifest, table::latest);
        table.memory.delete(List.of(manifest));
        assertRefused(CORRUPT, "missing", table::latest);
    }

    private long id(At at) {
        return log.find(at).orElseThrow().id();
    }

    private void commit(int count) {
        Committer committer = table.rivalCommitter();
        for (int i = 0; i < count; i++) {
            table.clock.advance(Duration.ofSeconds(1));
            committer.append(table.flush(bucket(0, 0), 0), Map.of());
        }
    }
}
