package io.weir.connect.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.connect.sink.internal.task.Worker;
import io.weir.store.api.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;

class StorageFaultsTest extends SinkFixture {
    @Test
    void theFirstCommitEverFails() {
        sendNumbers(T0, 0, 5);
        Worker worker = worker("errors.tolerance=all").start();
        faults.when(request -> request.method().equals("create") && faults.injected() < 3);
        worker.drain();
        assertThat(faults.injected()).isEqualTo(3);
        assertThat(numbers("t")).isEqualTo(range(0, 5));
        assertThat(reported).isEmpty();
    }

    @Test
    void aCommitOfUnknownOutcomeIsRepeatedInPlace() {
        sendNumbers(T0, 0, 5);
        AtomicBoolean stored = new AtomicBoolean();
        Worker worker = worker().impatient().start();
        faults.when(request -> {
            if (request.createsSnapshot() && request.done()) {
                stored.set(true);
            }
            return stored.get();
        });
        worker.poll(5);
        worker.flush();
        worker.pollUntil(() -> faults.injected() > 20);
        worker.flush();
        assertThat(kafka.committed(T0)).isZero();

        faults.heal();
        assertThat(worker.drain().count("rewinds")).isZero();
        assertThat(numbers("t")).isEqualTo(range(0, 5));
        assertThat(table("t").latestSnapshot()).isEqualTo(1);
    }

    @Test
    void storageThatStaysAwayFailsTheTaskAndHoldsTheGroup() {
        sendNumbers(T0, 0, 2);
        Worker worker = worker("weir.retry.timeout.ms=50").start().drain();
        sendNumbers(T0, 2, 5);
        faults.when(request -> true);
        assertThatThrownBy(worker::drain)
                .isInstanceOf(ConnectException.class)
                .hasMessageContainingAll("weir.retry.timeout.ms", "Injected");
        worker.close();
        assertThat(kafka.committed(T0)).isEqualTo(2);

        faults.heal();
        sink();
        assertThat(numbers("t")).isEqualTo(range(0, 5));
    }

    @Test
    void aStoreThatCannotCommitSafelyFailsTheTaskAtOnce() {
        sendNumbers(T0, 0, 2);
        faults.when(request -> {
            if (request.createsSnapshot()) {
                throw new WeirException(WeirException.Kind.UNSUPPORTED, "The store ignores conditional writes.");
            }
            return false;
        });
        assertThatThrownBy(worker("weir.retry.timeout.ms=50").start()::drain)
                .isInstanceOf(ConnectException.class)
                .hasMessage("The store ignores conditional writes.");
    }

    @Test
    void aStallPausesTheConsumerThroughARebalance() {
        sendNumbers(T0, 0, 2000);
        CountDownLatch release = new CountDownLatch(1);
        CountDownLatch stalled = new CountDownLatch(1);
        faults.when(request -> {
            if (request.createsSnapshot()) {
                stalled.countDown();
                release.await();
            }
            return false;
        });
        Worker worker = worker("weir.memory=1mb").impatient().start();
        worker.poll(10);
        worker.flush();
        Worker.await(() -> stalled.getCount() == 0);
        worker.pollUntil(worker::isPaused);
        assertThat(worker.poll(500)).isZero();

        worker.revoke(List.of(T0));
        worker.poll(0);
        worker.assign(List.of(T0));
        assertThat(kafka.committed(T0)).isZero();
        release.countDown();
        worker.drain();
        assertThat(numbers("t")).isEqualTo(range(0, 2000));
    }

    @Test
    void aCrashBetweenTheCommitsOfTwoTablesRepeatsNeither() {
        kafka.send("t", "{\"to\":\"a\",\"n\":0}", "{\"to\":\"b\",\"n\":1}", "{\"to\":\"a\",\"n\":2}");
        Worker worker = worker("weir.route-field=to", "weir.retry.timeout.ms=0").start();
        faults.when(request -> request.createsSnapshot() && request.path().contains("/b/"));
        assertThatThrownBy(worker::drain).isInstanceOf(ConnectException.class);
        worker.close();
        assertThat(numbers("a")).containsExactly(0L, 2L);
        assertThat(numbers("b")).isEmpty();
        assertThat(kafka.committed(T0)).isZero();

        faults.heal();
        sink("weir.route-field=to");
        assertThat(numbers("a")).containsExactly(0L, 2L);
        assertThat(numbers("b")).containsExactly(1L);
    }

    @Test
    void anUnwritableWarehouseFailsAtStart() throws IOException {
        Files.writeString(warehouse(), "a file where a folder should be");
        assertThatThrownBy(() -> worker().start())
                .isInstanceOf(ConnectException.class)
                .hasMessageContainingAll(
                        "Cannot write to the warehouse", warehouse().toString());
    }
}
