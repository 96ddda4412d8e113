package io.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.stack.Stack;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Recorded Debezium events, through a real worker. */
@ExtendWith(SharedStack.class)
class CapturesIT {
    private static final List<String> CASES =
            List.of("pg-basic", "pg-identity-full", "pg-key-change", "pg-composite-key");

    private final Stack stack;

    CapturesIT(Stack stack) {
        this.stack = stack;
    }

    @ParameterizedTest
    @EnumSource(names = {"BYTES", "JSON"})
    void tablesEndOnTheRowsOfTheDatabase(Converter converter) throws IOException {
        String prefix = "captured-" + converter + "-";
        for (String name : CASES) {
            stack.topics().create(prefix + name, 1);
            stack.topics().send(Capture.read(name).records(prefix + name));
        }

        Sink sink = Sink.of(stack, prefix + ".*").with(converter).deploy().awaitDrained();

        for (String name : CASES) {
            Capture.read(name).assertEndsOn(sink.table(prefix + name));
        }
    }

    @Test
    void lookupRetractsTheStoredRowsThatTheEventsLack() throws IOException {
        String topic = "stepwise";
        Capture capture = Capture.read("pg-basic");
        stack.topics().create(topic, 1);
        Sink sink = Sink.of(stack, topic).deploy();

        // A commit for each event, so that no change is merged away.
        for (var record : capture.records(topic)) {
            stack.topics().send(List.of(record));
            sink.awaitDrained();
        }

        PaimonTable table = sink.table(topic);
        capture.assertEndsOn(table);
        Values.assertChangelogRebuilds(table);
        assertThat(table.changelog())
                .map(change -> change.kind() + " " + change.row().get("name"))
                .containsExactly(
                        "+I Ada",
                        "+I Bo",
                        "+I Cy",
                        "+I Di",
                        "-U Bo",
                        "+U Bo",
                        "-U Ada",
                        "+U Ada",
                        "-D Cy",
                        "-D Di",
                        "+I Di again");
    }

    @ParameterizedTest
    @EnumSource(names = {"BYTES", "JSON"})
    void inputProducerPassesOnBothImages(Converter converter) throws IOException {
        String topic = "input-" + converter;
        stack.topics().create(topic, 1);
        stack.topics().send(Capture.read("pg-identity-full").records(topic));

        PaimonTable table = Sink.of(stack, topic)
                .with(converter)
                .with("weir.options.changelog-producer", "input")
                .deploy()
                .awaitDrained()
                .table(topic);

        List<Change> changelog = table.changelog();
        assertThat(changelog)
                .map(change -> change.kind() + " " + change.row().get("id") + " "
                        + change.row().get("balance"))
                .containsSequence("-U 1 10.00", "+U 1 -5.25")
                .containsSequence("-U 2 20.50", "+U 2 20.50");
        BigDecimal added =
                sum(changelog.stream().filter(change -> !change.retracts()).map(Change::row));
        BigDecimal retracted = sum(changelog.stream().filter(Change::retracts).map(Change::row));
        assertThat(added.subtract(retracted))
                .isEqualTo(sum(table.rows().stream()))
                .isEqualTo("-5.25");
    }

    private static BigDecimal sum(Stream<Map<String, Object>> rows) {
        return rows.map(row -> (BigDecimal) row.get("balance"))
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }
}
