package io.weir.streams.internal.log;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PaceTest {
    private static final long MILLI = Duration.ofMillis(1).toNanos();

    private long now = -7 * MILLI;
    private final List<Long> rests = new ArrayList<>();
    private final Pace pace = new Pace(Duration.ofSeconds(1), () -> now, nanos -> {
        rests.add(nanos / MILLI);
        now += nanos;
    });

    @Test
    void restsAsLongAsEachStretchOfWorkAndKeepsTheInterval() {
        assertThat(round(7, 4)).isEqualTo(1000 - 28 - 24);
        assertThat(rests).containsExactly(12L, 12L);
    }

    @Test
    void aSmallRoundTakesNoRest() {
        assertThat(round(3, 3)).isEqualTo(991);
        assertThat(rests).isEmpty();
    }

    @Test
    void aWaitBeforeReadingEarnsNoRest() {
        pace.beginRound();
        now += 200 * MILLI;
        pace.beginReading();
        pace.rest();

        assertThat(rests).isEmpty();
        assertThat(pace.endRound()).isEqualTo(800 * MILLI);
    }

    @Test
    void theRoundAfterAFailureTakesNoRest() {
        pace.beginRound();
        assertThat(pace.failRound()).isEqualTo(1000 * MILLI);

        round(2, 100);
        assertThat(rests).isEmpty();
    }

    @Test
    void restsTakeHalfOfWhatTheLastRoundsWorkLeft() {
        round(8, 100);
        assertThat(rests).as("the first round has half the interval").containsExactly(100L, 100L, 100L, 100L, 100L);

        assertThat(round(10, 80)).isEqualTo(100);
        assertThat(rests).containsExactly(80L, 20L);
    }

    @Test
    void takesNoRestAfterARoundThatOverran() {
        round(12, 100);

        assertThat(round(12, 100)).isEqualTo(-200);
        assertThat(rests).isEmpty();
        round(1, 100);
        assertThat(rests).isEmpty();

        round(1, 100);
        assertThat(rests).containsExactly(100L);
    }

    /** Returns the milliseconds until the next. */
    private long round(int steps, long millisEach) {
        rests.clear();
        pace.beginRound();
        pace.beginReading();
        for (int step = 0; step < steps; step++) {
            now += millisEach * MILLI;
            pace.rest();
        }
        return pace.endRound() / MILLI;
    }
}
