package io.weir.store.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class SparesTest {
    private final Spares spares = new Spares(100);

    @Test
    void handsOutEachSpareOnceAndOnlyForItsKind() {
        spares.give("a", "first", 10);
        spares.give("a", "second", 10);

        assertThat(spares.take("b", String.class)).isEmpty();
        assertThat(spares.take("a", String.class)).contains("second");
        assertThat(spares.take("a", String.class)).contains("first");
        assertThat(spares.take("a", String.class)).isEmpty();
    }

    @Test
    void staysWithinItsLimitAtTheCostOfTheIdlestKind() {
        spares.give("busy", "busy 1", 30);
        spares.give("idle", "idle 1", 30);
        spares.give("idle", "idle 2", 30);
        spares.give("busy", "busy 2", 30);

        assertThat(spares.take("idle", String.class)).contains("idle 2");
        assertThat(spares.take("idle", String.class)).isEmpty();
        assertThat(spares.take("busy", String.class)).contains("busy 2");
        assertThat(spares.take("busy", String.class)).contains("busy 1");
    }

    @Test
    void keepsNothingHuge() {
        Spares roomy = new Spares(Long.MAX_VALUE);
        roomy.give("a", "huge", Spares.LARGEST_BYTES + 1L);

        assertThat(roomy.take("a", String.class)).isEmpty();
    }

    @Test
    void zerosAreZeroWhateverTheArrayHeld() {
        long[] used = SpareArrays.zeros(200_000);
        Arrays.fill(used, -1);
        SpareArrays.giveBack(used);

        long[] again = SpareArrays.zeros(199_000);

        assertThat(again).isSameAs(used);
        assertThat(Arrays.stream(again, 0, 199_000).distinct()).containsExactly(0L);
    }
}
