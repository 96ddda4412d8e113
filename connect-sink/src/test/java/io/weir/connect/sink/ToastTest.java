package io.weir.connect.sink;

import static io.weir.connect.sink.Debezium.UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.connect.sink.internal.task.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Large values that PostgreSQL leaves out of a change because they did not change. */
class ToastTest extends SinkFixture {
    private final Debezium pages = new Debezium(kafka, T0);

    /** Each bit says whether the task restarts after that step. */
    static IntStream restarts() {
        return IntStream.range(0, 16);
    }

    @ParameterizedTest
    @MethodSource("restarts")
    void theLatestValueSurvivesRestartsAtAnyPoint(int restarts) {
        List<Runnable> steps = new ArrayList<>();
        steps.add(() -> pages.insert(1, "\"body\":\"old\",\"note\":\"a\""));
        steps.add(() -> pages.update(1, "\"body\":\"new\",\"note\":\"b\""));
        steps.add(() -> pages.update(1, "\"body\":" + UNCHANGED + ",\"note\":null"));
        steps.add(() -> pages.leave(1, 2));
        steps.add(() -> pages.arrive(1, 2, "\"body\":" + UNCHANGED + ",\"note\":null"));
        for (int step = 0; step < steps.size(); step++) {
            steps.get(step).run();
            if ((restarts >> step & 1) == 1) {
                sink();
            }
        }
        sink();
        assertThat(rows()).containsExactly("2 new null");
    }

    @Test
    void keyChangesInOnePartitionCostNoExtraCommit() {
        for (int id = 0; id < 20; id++) {
            pages.insert(id, "\"body\":\"b" + id + "\",\"note\":\"n\"");
            pages.leave(id, 100 + id);
            pages.arrive(id, 100 + id, "\"body\":" + UNCHANGED + ",\"note\":\"n\"");
        }
        assertThat(sink().count("commits")).isEqualTo(1);
        assertThat(rows()).hasSize(20).contains("100 b0 n", "119 b19 n");
    }

    @Test
    void theNewKeyMayArriveInAnotherPartitionManyCommitsLater() {
        kafka.create(T1);
        pages.insert(1, "\"body\":\"kept\",\"note\":\"n\"");
        pages.leave(1, 2);
        try (Worker worker = worker().start()) {
            for (int commit = 0; commit < 8; commit++) {
                pages.update(9, "\"body\":\"other\",\"note\":\"" + commit + "\"");
                worker.drain();
            }
        }
        new Debezium(kafka, T1).arrive(1, 2, "\"body\":" + UNCHANGED + ",\"note\":\"n\"");
        sink();
        assertThat(rows()).containsExactly("2 kept n", "9 other 7");
    }

    @Test
    void theNewKeyMayArriveInAnotherPartitionFirst() {
        pages.insert(1, "\"body\":\"kept\",\"note\":\"n\"");
        new Debezium(kafka, T1).arrive(1, 2, "\"body\":" + UNCHANGED + ",\"note\":\"n\"");
        sink();
        pages.leave(1, 2);
        sink();
        assertThat(rows()).containsExactly("2 kept n");
    }

    @Test
    void aValueFromBeforeATruncateIsNotBroughtBack() {
        pages.insert(1, "\"body\":\"gone\",\"note\":\"n\"");
        pages.truncate();
        pages.arrive(1, 2, "\"body\":" + UNCHANGED + ",\"note\":\"n\"");
        sink();
        assertThat(rows()).containsExactly("2 null n");
    }

    private List<String> rows() {
        Paimon table = table("t");
        List<String> columns = table.columns();
        return table.rows().stream()
                .map(row -> row.get(columns.indexOf("id")) + " " + row.get(columns.indexOf("body")) + " "
                        + row.get(columns.indexOf("note")))
                .sorted()
                .toList();
    }
}
