package io.weir.connect.sink.internal.task;

import io.weir.connect.sink.internal.write.Round;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * All that the task's thread and the writer's share.
 *
 * <p>There is one way to recover from anything: the <em>epoch</em> ends. The queue is emptied, the writer drops what it
 * has not committed and forgets the tables' state, and the consumer goes back to the floors. The writer quotes its
 * epoch in each call, and gets {@link Superseded} once that is over.
 */
final class Handoff {
    private final Platform platform;
    private final long capacityBytes;
    private final Ledger ledger = new Ledger();
    private final Deque<Work> queue = new ArrayDeque<>();
    private final List<Report> reports = new ArrayList<>();
    private long queuedBytes;
    private long epoch;
    private long flushesAsked;
    private long flushesEnded;
    private boolean floorsUnreported;
    private boolean stopped;
    private @Nullable Throwable failure;

    Handoff(Platform platform, long capacityBytes) {
        this.platform = platform;
        this.capacityBytes = capacityBytes;
    }

    // The task's side.

    /** Another task has been writing these partitions, so what this one knows of the tables is stale. */
    synchronized void open(Collection<TopicPartition> partitions) {
        ledger.open(partitions);
        endEpoch();
    }

    synchronized void close(Collection<TopicPartition> partitions) {
        ledger.close(partitions);
        endEpoch();
    }

    synchronized Set<TopicPartition> assignment() {
        return ledger.assignment();
    }

    /** Queues the records of one poll, even beyond the capacity, and returns the seeks that are due. */
    synchronized Map<TopicPartition, Long> offer(Collection<SinkRecord> records, long bytes) {
        List<SinkRecord> admitted = ledger.admit(records);
        if (!admitted.isEmpty()) {
            queue.add(new Work.Write(admitted, bytes));
            queuedBytes += bytes;
            notifyAll();
        }
        return ledger.takeSeeks();
    }

    /** False if the queue is still full after {@code patience}. */
    boolean awaitRoom(Duration patience, Consumer<Report> reporter) {
        return await(this::hasRoom, patience, reporter);
    }

    /** Asks for a commit of all that is queued, and waits for it, but no longer than {@code patience}. */
    void flush(Map<TopicPartition, Long> consumed, Duration patience, Consumer<Report> reporter) {
        long ticket = askForFlush(consumed);
        await(() -> hasEnded(ticket), patience, reporter);
    }

    private synchronized long askForFlush(Map<TopicPartition, Long> consumed) {
        if (!stopped) {
            Map<TopicPartition, Long> trusted = new HashMap<>();
            if (queue.peekLast() instanceof Work.Flush waiting) {
                queue.removeLast();
                trusted.putAll(waiting.consumed());
            }
            trusted.putAll(ledger.admitOffsets(consumed));
            queue.add(new Work.Flush(++flushesAsked, trusted));
            notifyAll();
        }
        return flushesAsked;
    }

    synchronized Map<TopicPartition, Long> takeFloors() {
        floorsUnreported = false;
        return ledger.floors();
    }

    /** Whether the floors have risen since they were taken. */
    synchronized boolean hasNewFloors() {
        return floorsUnreported;
    }

    synchronized boolean isCaughtUp() {
        return ledger.isCaughtUp();
    }

    synchronized long missingOffsets() {
        return ledger.missingOffsets();
    }

    synchronized @Nullable Throwable failure() {
        return failure;
    }

    synchronized void stop() {
        stopped = true;
        endEpoch();
    }

    /** Sends reports while it waits, since the writer may be waiting for those. */
    private boolean await(BooleanSupplier done, Duration patience, Consumer<Report> reporter) {
        long deadline = platform.nanoTime() + patience.toNanos();
        long left = patience.toNanos();
        while (platform.await(this, () -> hasReports() || done.getAsBoolean(), Duration.ofNanos(left))) {
            takeReports().forEach(reporter);
            left = deadline - platform.nanoTime();
            if (done.getAsBoolean() || left <= 0) {
                break;
            }
        }
        return done.getAsBoolean();
    }

    private synchronized boolean hasRoom() {
        return queuedBytes < capacityBytes;
    }

    private synchronized boolean hasEnded(long flush) {
        return flushesEnded >= flush;
    }

    private synchronized boolean hasReports() {
        return !reports.isEmpty();
    }

    private synchronized List<Report> takeReports() {
        List<Report> due = List.copyOf(reports);
        reports.clear();
        return due;
    }

    // The writer's side.

    synchronized long epoch() {
        return epoch;
    }

    synchronized boolean isStopped() {
        return stopped;
    }

    synchronized boolean isOver(long writersEpoch) {
        return writersEpoch != epoch || stopped;
    }

    synchronized void check(long writersEpoch) {
        if (isOver(writersEpoch)) {
            throw new Superseded();
        }
    }

    /** Whether {@link #take} would return something, or throw. */
    synchronized boolean hasWork(long writersEpoch, boolean takesRecords) {
        return isOver(writersEpoch)
                || !ledger.unlocated().isEmpty()
                || (takesRecords ? !queue.isEmpty() : queue.peek() instanceof Work.Flush);
    }

    /** The next piece of work, if there is one. */
    synchronized @Nullable Work take(long writersEpoch, boolean takesRecords) {
        check(writersEpoch);
        if (!hasWork(writersEpoch, takesRecords)) {
            return null;
        }
        Set<TopicPartition> unlocated = ledger.unlocated();
        if (!unlocated.isEmpty()) {
            return new Work.Locate(unlocated);
        }
        Work work = queue.poll();
        if (work instanceof Work.Write write) {
            queuedBytes -= write.bytes();
            notifyAll();
        }
        return work;
    }

    synchronized void located(long writersEpoch, Work.Locate asked, Map<TopicPartition, Long> tableOffsets) {
        check(writersEpoch);
        if (ledger.locate(asked.partitions(), tableOffsets)) {
            endEpoch();
        }
    }

    /** Raises the floors. True if the round was progress: it got further than any before, or as far as there is. */
    synchronized boolean publish(long writersEpoch, Round round) {
        check(writersEpoch);
        floorsUnreported |= ledger.raiseFloors(round.visible());
        return ledger.noteDurable(round.durable());
    }

    synchronized void flushed(Work.Flush flush) {
        flushesEnded = Math.max(flushesEnded, flush.ticket());
        notifyAll();
    }

    synchronized void report(long writersEpoch, Report report) {
        check(writersEpoch);
        reports.add(report);
        notifyAll();
    }

    /** False if the task had stopped, and so has no use for the cause. */
    synchronized boolean fail(Throwable cause) {
        if (stopped) {
            return false;
        }
        failure = cause;
        stop();
        return true;
    }

    synchronized void endEpoch() {
        epoch++;
        queue.clear();
        reports.clear();
        queuedBytes = 0;
        flushesEnded = flushesAsked;
        ledger.rewind();
        notifyAll();
    }
}
