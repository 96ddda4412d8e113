package io.weir.connect.sink.simulation;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/**
 * Simulated time, and the one line of control that runs through it.
 *
 * <p>An activity runs alone until it ends or waits. Java 17 has no coroutines, so one that waits keeps its stack on a
 * parked thread, and another thread carries on with the queue. No two ever run at once, and only the queue decides the
 * order. The test's own thread is an activity like any other.
 */
final class Scheduler extends Clock {
    private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");
    private static final Executor CARRIERS = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "simulation");
        thread.setDaemon(true);
        return thread;
    });

    private final PriorityQueue<Event> queue =
            new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
    private long now;
    private long events;
    private int waiting;
    private Throwable failure;

    /** An event that has a {@code turn} resumes the activity that waits for it. */
    private record Event(long time, long order, Runnable activity, Semaphore turn) {}

    /** Milliseconds since the start. */
    long now() {
        return now;
    }

    void after(long millis, Runnable activity) {
        queue.add(new Event(now + millis, events++, activity, null));
    }

    void sleep(long millis) {
        if (queue.isEmpty() || queue.peek().time > now + millis) {
            now += millis;
        } else {
            Semaphore turn = new Semaphore(0);
            queue.add(new Event(now + millis, events++, null, turn));
            suspend(turn);
        }
    }

    /** Lets others run until the condition holds, but no longer than {@code limit}. */
    void await(BooleanSupplier done, long limit, long checkEvery) {
        if (limit > 0 && !done.getAsBoolean()) {
            Semaphore turn = new Semaphore(0);
            watch(done, now + limit, checkEvery, turn);
            suspend(turn);
        }
    }

    /** How many activities are in the middle of something. */
    int waiting() {
        return waiting;
    }

    /** Keeps the first failure, for the test's thread to throw. */
    void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
    }

    Throwable failure() {
        return failure;
    }

    private void watch(BooleanSupplier done, long deadline, long checkEvery, Semaphore turn) {
        after(Math.min(checkEvery, deadline - now), () -> {
            boolean resumes = true;
            try {
                resumes = now >= deadline || done.getAsBoolean();
            } finally {
                if (resumes) {
                    queue.add(new Event(now, -events++, null, turn));
                } else {
                    watch(done, deadline, checkEvery, turn);
                }
            }
        });
    }

    private void suspend(Semaphore turn) {
        waiting++;
        if (queue.element().turn != null) {
            carry();
        } else {
            CARRIERS.execute(this::carry);
        }
        turn.acquireUninterruptibly();
        waiting--;
    }

    private void carry() {
        while (true) {
            Event event = queue.remove();
            now = event.time;
            if (event.turn != null) {
                event.turn.release();
                return;
            }
            try {
                event.activity.run();
            } catch (RuntimeException | Error e) {
                fail(e);
            }
        }
    }

    @Override
    public Instant instant() {
        return START.plusMillis(now);
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException("Simulated time has no zones.");
    }
}
