package io.weir.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DifferenceTest {
    @Test
    void ignoresOrder() {
        assertThat(Difference.of(List.of("a", "b"), List.of("b", "a")).isEmpty())
                .isTrue();
    }

    @Test
    void findsADoubledRow() {
        Difference<String> difference = Difference.of(List.of("a", "b"), List.of("a", "b", "a"));

        assertThat(difference.isEmpty()).isFalse();
        assertThat(difference.surplus()).containsExactly("a");
    }

    @Test
    void showsAFewRowsOfEachKind() {
        assertThat(Difference.of(List.of("a", "b", "c", "d", "e"), List.of("e", "x")))
                .hasToString("4 missing, 1 surplus\n  missing a\n  missing b\n  missing c\n  surplus x");
    }
}
