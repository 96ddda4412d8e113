package io.weir.store.internal.maintain;

import static io.weir.store.internal.FakeTable.bucket;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Offset;
import io.weir.store.api.Outcome;
import io.weir.store.api.WeirException;
import io.weir.store.internal.FakeTable;
import io.weir.store.internal.commit.Committer;
import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.Version;
import io.weir.store.testing.FaultyStorage.When;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryTest {
    @Test
    void countsAgeFromTheSuccessorAndKeepsTheMinimum() {
        FakeTable table = FakeTable.keyed("snapshot.num-retained.min=2");
        Expiry expiry = new Expiry(table.dir, table.schema);
        assertThat(expiry.run()).isZero();
        for (int i = 0; i < 5; i++) {
            append(table, 1);
            table.clock.advance(Duration.ofMinutes(20));
        }

        assertThat(expiry.run()).isEqualTo(1);
        table.clock.advance(Duration.ofMillis(1));
        assertThat(expiry.run()).isEqualTo(1);
        table.clock.advance(Duration.ofDays(1));
        assertThat(expiry.run()).isEqualTo(1);
        assertThat(table.dir.snapshots().earliestId()).isEqualTo(4);
    }

    @Test
    void keepsUpWithTheMaximumInSteps() {
        FakeTable table = FakeTable.keyed("snapshot.num-retained.max=12", "snapshot.expire.limit=7");
        append(table, 80);
        table.dir.snapshots().hintLatest(3);

        assertThat(new Expiry(table.dir, table.schema).run()).isEqualTo(68);

        assertThat(table.dir.files().list("snapshot", "snapshot-")).hasSize(12);
        assertThat(table.memory.read("t/snapshot/LATEST").orElseThrow())
                .asString()
                .isEqualTo("80");
        assertThat(table.memory.read("t/snapshot/EARLIEST").orElseThrow())
                .asString()
                .isEqualTo("69");
    }

    @Test
    void readsLittleWhenNothingIsDue() {
        FakeTable table = FakeTable.keyed();
        append(table, 30);
        table.faults.failOnce(
                call -> !call.method().equals("read") || call.path().contains("manifest"), When.BEFORE);
        long before = table.faults.operations();

        assertThat(new Expiry(table.dir, table.schema).run()).isZero();

        assertThat(table.faults.operations() - before).isLessThanOrEqualTo(8);
    }

    @Test
    void waitsForConsumersAndKeepsTheOffsets() {
        FakeTable table = FakeTable.keyed("snapshot.num-retained.min=1", "snapshot.num-retained.max=1");
        Expiry expiry = new Expiry(table.dir, table.schema);
        table.committer("sink").append(Edit.EMPTY, Map.of("t-0", new Offset(5, -1)));
        append(table, 4);
        table.commitWithoutProperties();
        table.commitWithoutProperties();
        table.dir.consumers().set("reader", 3);
        table.dir.consumers().set("weir-offsets", 1);

        assertThat(expiry.run()).isEqualTo(2);
        table.dir.consumers().set("reader", 8);
        assertThat(expiry.run()).isEqualTo(2);

        assertThat(table.dir.snapshots().earliestId()).isEqualTo(5);
        assertThat(Committer.progress(table.dir, "sink").offsets()).containsOnlyKeys("t-0");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void leavesExactlyTheFilesThatSnapshotsAndTagsName(int seed) {
        Random random = new Random(seed);
        FakeTable table = FakeTable.keyed(
                "snapshot.num-retained.min=1",
                "snapshot.num-retained.max=" + seed,
                "snapshot.expire.limit=" + (1 + seed % 4),
                "manifest.merge-min-count=" + (1 + seed));
        Committer committer = table.committer();
        Expiry expiry = new Expiry(table.dir, table.schema);
        Version follower = table.latest();
        for (int step = 0; step < 120; step++) {
            change(table, committer, random);
            if (random.nextInt(3) == 0) {
                expiry.run();
                follower = table.dir.refresh(follower);
                assertThat(table.storedFiles()).isEqualTo(table.neededFiles());
                assertThat(table.latest().entries())
                        .isEqualTo(committer.head().entries())
                        .isEqualTo(follower.entries());
                assertThat(follower.hashIndexes()).isEqualTo(committer.head().hashIndexes());
                assertThat(follower.manifests()).hasSizeLessThanOrEqualTo(seed + 1);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void finishesAfterACrashAtAnyPoint(When when) {
        for (int operation = 0; ; operation++) {
            FakeTable table = FakeTable.keyed(
                    "snapshot.num-retained.min=2",
                    "snapshot.num-retained.max=2",
                    "snapshot.expire.limit=5",
                    "manifest.merge-min-count=3");
            Committer committer = table.rivalCommitter();
            Random random = new Random(11);
            for (int step = 0; step < 11; step++) {
                change(table, committer, random);
            }
            table.faults.crashAt(operation, when);
            try {
                new Expiry(table.dir, table.schema).run();
                assertThat(operation).isGreaterThan(100);
                break;
            } catch (WeirException e) {
                assertThat(e).hasMessageContaining("Injected");
            }

            assertThat(table.latest().entries()).isEqualTo(committer.head().entries());
            new Expiry(table.rival, table.schema).run();
            assertThat(table.storedFiles()).as("operation %s", operation).isEqualTo(table.neededFiles());
            assertThat(table.rival.files().list("snapshot", "snapshot-")).hasSize(2);
        }
    }

    private static void append(FakeTable table, int commits) {
        Committer committer = table.rivalCommitter();
        for (int i = 0; i < commits; i++) {
            committer.append(table.flush(bucket(0, 0), 0), Map.of());
        }
    }

    /** A flush, a compaction, a level move or a truncation, now and then tagged. */
    private static void change(FakeTable table, Committer committer, Random random) {
        BucketId bucket = bucket(random.nextInt(2), 0);
        List<DataFile> files = committer.head().files(bucket);
        int choice = files.isEmpty() ? 0 : random.nextInt(30);
        Outcome outcome;
        if (choice < 17) {
            outcome =
                    committer.append(random.nextBoolean() ? table.fullFlush(bucket) : table.flush(bucket, 0), Map.of());
        } else if (choice < 22) {
            outcome = committer.compact(table.compaction(bucket, 1));
        } else if (choice < 29) {
            DataFile moved = files.get(random.nextInt(files.size()));
            int level = 1 + files.stream().mapToInt(DataFile::level).max().orElseThrow();
            outcome = committer.compact(Edit.of(bucket, List.of(moved), List.of(moved.atLevel(level)), List.of()));
        } else {
            outcome = committer.truncate(Map.of());
        }
        assertThat(outcome).isInstanceOf(Outcome.Committed.class);
        if (random.nextInt(12) == 0) {
            table.memory.copy(
                    "t/snapshot/snapshot-" + committer.head().id(),
                    "t/tag/tag-" + committer.head().id());
        }
    }
}
