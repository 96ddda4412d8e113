package io.weir.connect.sink.internal.task;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;

/** The reports of one epoch that Connect has not yet acknowledged. The writer's thread only. */
final class DeadLetters {
    /** Connect's futures take no callback. */
    private static final Duration POLL = Duration.ofMillis(5);

    private final Handoff handoff;
    private final Platform platform;
    private final long epoch;
    private final long capacityBytes;
    private final Deque<Report> outstanding = new ArrayDeque<>();
    private long bytes;

    DeadLetters(Handoff handoff, Platform platform, long epoch, long capacityBytes) {
        this.platform = platform;
        this.handoff = handoff;
        this.epoch = epoch;
        this.capacityBytes = capacityBytes;
    }

    void add(SinkRecord record, Throwable error) {
        Report report = new Report(record, error, new CompletableFuture<>());
        handoff.report(epoch, report);
        outstanding.add(report);
        bytes += RecordSizes.of(record);
        if (bytes > capacityBytes) {
            awaitAll();
        }
    }

    void awaitAll() {
        for (Report report = outstanding.poll(); report != null; report = outstanding.poll()) {
            try {
                await(report.sent());
                await(report.sent().join().acknowledged());
            } catch (ExecutionException e) {
                throw new ConnectException(
                        "Cannot report a bad record, so the task stops before it. Check the dead-letter topic. "
                                + report.error().getMessage(),
                        e.getCause());
            }
        }
        bytes = 0;
    }

    private void await(Future<?> future) throws ExecutionException {
        while (!platform.await(handoff, future::isDone, POLL)) {
            handoff.check(epoch);
        }
        try {
            future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ConnectException("Interrupted while a bad record was being reported.", e);
        }
    }
}
