package io.weir.schema.internal.avro;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.errors.RetriableException;
import org.junit.jupiter.api.Test;

class UnknownIdsTest {
    private Instant now = Instant.EPOCH;
    private int requests;
    private final UnknownIds<Integer> ids = new UnknownIds<>(10, () -> now);

    @Test
    void aRepeatedRefusalIsTrustedForAMoment() {
        askOften(new DataException("unknown"));
        assertThat(requests).isEqualTo(UnknownIds.REFUSALS_BEFORE_TRUST);
        assertThat(ids.ask(8, () -> "another")).isEqualTo("another");

        now = now.plus(UnknownIds.TRUST);
        assertThat(ids.ask(7, () -> "registered")).isEqualTo("registered");
    }

    @Test
    void anOutageIsNoRefusal() {
        askOften(new RetriableException("away"));
        assertThat(requests).isEqualTo(100);
    }

    private void askOften(RuntimeException answer) {
        Supplier<String> fetch = () -> {
            requests++;
            throw answer;
        };
        for (int i = 0; i < 100; i++) {
            assertThatThrownBy(() -> ids.ask(7, fetch)).hasSameClassAs(answer).hasMessage(answer.getMessage());
        }
    }
}
