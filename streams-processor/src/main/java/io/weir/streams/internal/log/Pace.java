package io.weir.streams.internal.log;

import java.time.Duration;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Spreads a round's reading over the time that the interval has to spare. At full speed, reading takes the processor from
 * the application's producer and brings on collections, so that records which wait to be sent end in the old generation.
 *
 * <p>Rests take at most half of what the last round's work left of its interval, so an archiver that can barely keep up
 * takes none. One thread only.
 */
final class Pace {
    private static final long STRETCH = Duration.ofMillis(10).toNanos();

    private final long interval;
    private final LongSupplier clock;
    private final LongConsumer sleeper;
    private long allowance;
    private long roundStart;
    private long stretchStart;
    private long rested;

    /** The clock and the sleeper deal in nanoseconds. */
    Pace(Duration interval, LongSupplier clock, LongConsumer sleeper) {
        this.interval = interval.toNanos();
        this.clock = clock;
        this.sleeper = sleeper;
        allowance = this.interval / 2;
    }

    void beginRound() {
        roundStart = clock.getAsLong();
        rested = 0;
    }

    /** What came before, such as a wait for the table, earns no rest. */
    void beginReading() {
        stretchStart = clock.getAsLong();
    }

    /** After a stretch of work, rests for as long. */
    void rest() {
        long now = clock.getAsLong();
        long worked = now - stretchStart;
        if (worked >= STRETCH && rested < allowance) {
            sleeper.accept(Math.min(worked, allowance - rested));
            stretchStart = clock.getAsLong();
            rested += stretchStart - now;
        }
    }

    /** Returns the nanoseconds until the next round is due, which may be negative. */
    long endRound() {
        long left = interval - (clock.getAsLong() - roundStart);
        allowance = (left + rested) / 2;
        return left;
    }

    /** The same after a failure. The next round has to make up for this one, and takes no rest. */
    long failRound() {
        allowance = 0;
        return interval;
    }
}
