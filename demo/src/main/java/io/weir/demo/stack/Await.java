package io.weir.demo.stack;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for conditions. The deadline is there to end a hang, so it leaves room for a very busy machine. */
public final class Await {
    private static final Duration DEADLINE = Duration.ofMinutes(5);
    private static final long FIRST_PAUSE_MILLIS = 20;
    private static final long LONGEST_PAUSE_MILLIS = 250;

    private Await() {}

    /** Returns once the condition holds. {@code what} completes the words "waiting until". */
    public static void until(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        long pause = FIRST_PAUSE_MILLIS;
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > DEADLINE.toNanos()) {
                throw new StackException(
                        "Gave up after %d minutes of waiting until %s.".formatted(DEADLINE.toMinutes(), what));
            }
            sleep(Duration.ofMillis(pause));
            pause = Math.min(pause * 3 / 2, LONGEST_PAUSE_MILLIS);
        }
    }

    public static void sleep(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw StackException.interrupted(e);
        }
    }
}
