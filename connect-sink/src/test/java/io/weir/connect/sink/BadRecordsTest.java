package io.weir.connect.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.connect.sink.internal.task.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BadRecordsTest extends SinkFixture {
    @BeforeEach
    void oneBadBetweenTwoGood() {
        kafka.send("t", "{\"n\":0}", "{\"n\":\"private\"}", "{\"n\":1}");
    }

    @Test
    void byDefaultTheTaskStopsExactlyAtIt() {
        assertThatThrownBy(this::sink)
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll(
                        "topic t, partition 0, at offset 1", "'n'", "Expected a number", "errors.tolerance=all")
                .hasMessageNotContaining("private");
        assertThat(numbers("t")).containsExactly(0L);
        assertThat(kafka.committed(T0)).isEqualTo(1);
    }

    @Test
    void itIsReportedAloneAndNotAgainOnReplay() {
        sink("errors.tolerance=all");
        kafka.commit(T0, 0);
        sink();
        assertThat(reported).singleElement().asString().contains("topic t, partition 0, at offset 1", "'n'");
        assertThat(numbers("t")).containsExactly(0L, 1L);
    }

    @Test
    void itIsToleratedWithNoReporter() {
        Worker worker = worker("errors.tolerance=all").reporter(null).start().drain();
        assertThat(worker.count("bad_records")).isEqualTo(1);
        assertThat(numbers("t")).containsExactly(0L, 1L);
    }

    @Test
    void noOffsetPassesItBeforeItsReportIsAcknowledged() {
        CompletableFuture<Void> acknowledgement = new CompletableFuture<>();
        List<Thread> reportedFrom = new ArrayList<>();
        Worker worker = worker("errors.tolerance=all", "weir.commit.interval.ms=1")
                .impatient()
                .reporter((record, error) -> {
                    reportedFrom.add(Thread.currentThread());
                    return acknowledgement;
                })
                .start();
        worker.pollUntil(() -> !reportedFrom.isEmpty());
        for (int flush = 0; flush < 20; flush++) {
            worker.flush();
        }
        assertThat(worker.count("commits")).isZero();
        assertThat(kafka.committed(T0)).isZero();

        acknowledgement.complete(null);
        worker.drain();
        assertThat(numbers("t")).containsExactly(0L, 1L);
        assertThat(reportedFrom).containsExactly(Thread.currentThread());
    }

    @Test
    void aReportThatFailsStopsTheTaskBeforeIt() {
        Worker worker = worker("errors.tolerance=all")
                .reporter((record, error) -> CompletableFuture.failedFuture(new IllegalStateException("too large")))
                .start();
        assertThatThrownBy(worker::drain)
                .hasMessageContainingAll("Cannot report", "offset 1")
                .hasRootCauseMessage("too large");
        worker.close();
        assertThat(kafka.committed(T0)).isZero();
        assertThat(numbers("t")).isEmpty();
    }

    @Test
    void aFloodOfThemPassesThroughASmallMemory() {
        for (int i = 0; i < 2000; i++) {
            kafka.send("t", "not json");
        }
        sink("errors.tolerance=all", "weir.memory=1mb");
        assertThat(reported).hasSize(2001).doesNotHaveDuplicates();
    }
}
