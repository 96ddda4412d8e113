package io.weir.connect.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.connect.sink.internal.task.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** When commits happen, and how the group's offsets and the tables' keep in step. */
class OffsetsTest extends SinkFixture {
    @Test
    void eachOffsetFlushMakesOneSnapshotAndAnIdleOneNone() {
        sendNumbers(T0, 0, 6);
        Worker worker = worker().start();
        for (int flushes = 1; flushes <= 2; flushes++) {
            worker.poll(3);
            assertThat(kafka.committed(T0)).isEqualTo(3L * flushes - 3);
            worker.flush();
            assertThat(numbers("t")).isEqualTo(range(0, 3L * flushes));
            assertThat(kafka.committed(T0)).isEqualTo(3L * flushes);
        }
        worker.poll(3);
        worker.flush();
        assertThat(table("t").latestSnapshot()).isEqualTo(2);
    }

    @Test
    void theIntervalCommitsWithNoFurtherCallAndTheGroupFollows() {
        sendNumbers(T0, 0, 1);
        Worker worker = worker("weir.commit.interval.ms=20").start();
        worker.poll(1);
        Worker.await(() -> numbers("t").size() == 1);
        worker.pollUntil(worker::hasNoLag);
        assertThat(worker.pollTimeout()).isBetween(1L, 1000L);
        assertThat(table("t").latestSnapshot()).isEqualTo(1);
    }

    @Test
    void aFullBufferCommits() {
        String padding = "x".repeat(1000);
        for (int n = 0; n < 3000; n++) {
            kafka.send("t", "{\"n\":" + n + ",\"padding\":\"" + padding + "\"}");
        }
        Worker worker = worker("weir.memory=1mb", "weir.primary-key=n").start();
        worker.pollUntil(() -> worker.count("commits") > 0);
        worker.drain();
        assertThat(numbers("t")).isEqualTo(range(0, 3000));
    }

    @Test
    void aRecordLargerThanTheMemoryCommits() {
        kafka.send("t", "{\"n\":0,\"padding\":\"" + "x".repeat(3 << 20) + "\"}");
        sink("weir.memory=1mb", "weir.primary-key=n");
        assertThat((String) table("t").rows().get(0).get(1)).hasSize(3 << 20);
    }

    @Test
    void gapsAndFilteredRecordsNeitherBlockNorRepeat() {
        sendNumbers(T0, 0, 2);
        kafka.gap(T0, 3);
        sendNumbers(T0, 2, 3);
        sink();
        kafka.gap(T0, 3);
        sendNumbers(T0, 3, 8);
        for (int run = 0; run < 2; run++) {
            try (Worker worker = worker().transform(record -> record.kafkaOffset() > 10 ? null : record)
                    .start()) {
                assertThat(worker.drain().count("rewinds")).isZero();
            }
        }
        assertThat(numbers("t")).isEqualTo(range(0, 5));
        assertThat(kafka.committed(T0)).isEqualTo(14);
    }

    @Test
    void lagReachesZeroWhenEveryRecordIsFiltered() {
        sendNumbers(T0, 0, 3);
        worker().transform(record -> null).start().drain();
        assertThat(kafka.committed(T0)).isEqualTo(3);
        assertThat(Paimon.exists(warehouse(), "t")).isFalse();
    }

    @Test
    void aRewoundGroupOnlyReadsAgain() {
        sendNumbers(T0, 0, 5);
        sink();
        kafka.commit(T0, 0);
        sendNumbers(T0, 5, 7);
        assertThat(sink().count("already_written")).isEqualTo(5);
        assertThat(numbers("t")).isEqualTo(range(0, 7));
    }

    @Test
    void transformsRouteByTheNewNameAndOffsetsKeepTheOld() {
        TopicPartition other = new TopicPartition("u", 0);
        sendNumbers(T0, 0, 3);
        sendNumbers(other, 3, 5);
        for (int run = 0; run < 2; run++) {
            kafka.partitions().forEach(partition -> kafka.commit(partition, 0));
            worker().transform(record -> renamed(record, "both"))
                    .start()
                    .drain()
                    .close();
        }
        assertThat(numbers("both")).isEqualTo(range(0, 5));
        assertThat(kafka.committed(other)).isEqualTo(2);
    }

    @Test
    void aTableRestoredFromABackupCatchesUpByItself() throws IOException {
        sendNumbers(T0, 0, 3);
        sink();
        Path backup = folder.resolve("backup");
        try (Stream<Path> files = Files.walk(warehouse())) {
            for (Path file : files.toList()) {
                Files.copy(file, backup.resolve(warehouse().relativize(file)));
            }
        }
        sendNumbers(T0, 3, 6);
        sink();
        Files.move(warehouse(), folder.resolve("lost"));
        Files.move(backup, warehouse());

        Worker worker = worker().start();
        worker.flush();
        worker.drain();
        assertThat(numbers("t")).isEqualTo(range(0, 6));
    }

    @Test
    void aNewTableStartsAtTheGroupsOffset() {
        sendNumbers(T0, 0, 5);
        kafka.commit(T0, 3);
        sink();
        assertThat(numbers("t")).isEqualTo(range(3, 5));
    }

    @Test
    void aRecreatedTopicFailsUntilItsOffsetIsPatched() {
        sendNumbers(T0, 0, 900);
        sink();
        kafka.recreate(T0);
        sendNumbers(T0, 900, 903);
        assertThatThrownBy(this::sink)
                .isInstanceOf(ConnectException.class)
                .hasMessageContainingAll("at offset 0", "table default.t", "offset 900", "recreated", "PATCH");
        assertThat(kafka.committed(T0)).isZero();

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(new WeirSinkConnector().alterOffsets(settings(), Map.of(T0, 0L)))
                    .isTrue();
        }
        sink();
        assertThat(numbers("t")).isEqualTo(range(0, 903));
    }

    @Test
    void aTopicRecreatedUnderARunningTaskFailsAndLosesNoOtherRecord() {
        kafka.create(T1);
        sendNumbers(T0, 0, 5);
        Worker worker = worker().start().drain();
        kafka.recreate(T0);
        sendNumbers(T0, 5, 6);
        sendNumbers(T1, 6, 7);
        worker.resetConsumer(T0);
        assertThatThrownBy(() -> worker.poll(1)).hasMessageContainingAll("at offset 0", "offset 5", "recreated");
        worker.close();
        assertThat(kafka.committed(T1))
                .as("the record that came first in the same poll")
                .isZero();
    }

    @Test
    void aResetAppliesAgainAndAPatchSkips() {
        sendNumbers(T0, 0, 2);
        sendNumbers(T1, 2, 3);
        sink();
        sendNumbers(T1, 3, 5);

        new WeirSinkConnector().alterOffsets(settings(), Collections.singletonMap(T0, null));
        kafka.commit(T0, 0);
        new WeirSinkConnector().alterOffsets(settings(), Map.of(T1, 2L));
        kafka.commit(T1, 2);
        sink();
        assertThat(numbers("t")).containsExactly(0L, 0L, 1L, 1L, 2L, 4L);
    }

    @Test
    void aTaskThatOutlivesAResetFailsRatherThanGoOnFromItsOldPosition() {
        sendNumbers(T0, 0, 2);
        Worker zombie = worker().start().drain();
        new WeirSinkConnector().alterOffsets(settings(), Collections.singletonMap(T0, null));
        sendNumbers(T0, 2, 3);

        assertThatThrownBy(zombie::drain).hasMessageContainingAll("default.t", "changed while this task ran");
        zombie.kill();
        kafka.commit(T0, 0);
        sink();
        assertThat(numbers("t")).containsExactly(0L, 0L, 1L, 1L, 2L);
    }

    @Test
    void twoConnectorsKeepTheirOwnOffsets() {
        sendNumbers(T0, 0, 1);
        sink();
        kafka.commit(T0, 0);
        sink("name=renamed", "weir.sink-id=sink");
        assertThat(numbers("t")).containsExactly(0L);
        kafka.commit(T0, 0);
        sink("name=second");
        assertThat(numbers("t")).containsExactly(0L, 0L);
    }

    @Test
    void losingOnePartitionRereadsTheOthers() {
        sendNumbers(T0, 0, 6);
        sendNumbers(T1, 6, 12);
        Worker worker = worker().start();
        worker.poll(2);
        worker.lose(List.of(T1));
        worker.poll(2);
        worker.flush();
        assertThat(kafka.committed(T0)).isZero();

        worker.drain();
        assertThat(numbers("t")).isEqualTo(range(0, 6));
        worker.assign(List.of(T1));
        worker.drain();
        assertThat(numbers("t")).isEqualTo(range(0, 12));
    }

    @Test
    void whicheverOfAZombieAndItsSuccessorCommitsSecondRewinds() {
        sendNumbers(T0, 0, 1);
        Worker zombie = worker().start().drain();
        Worker successor = worker().start().drain();

        sendNumbers(T0, 1, 5);
        zombie.poll(2);
        successor.poll(3);
        zombie.flush();
        successor.drain();
        assertThat(successor.count("rewinds")).isEqualTo(1);

        zombie.drain();
        assertThat(zombie.count("rewinds")).isEqualTo(1);
        assertThat(numbers("t")).isEqualTo(range(0, 5));
    }

    private static SinkRecord renamed(SinkRecord record, String topic) {
        return record.newRecord(topic, 7, null, record.key(), null, record.value(), record.timestamp());
    }
}
