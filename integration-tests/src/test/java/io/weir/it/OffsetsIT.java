package io.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.stack.Await;
import io.weir.demo.stack.Stack;
import io.weir.demo.stack.Worker;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Offsets under the user's control. The tables are append tables, which show each time that a record is written. */
@ExtendWith(SharedStack.class)
class OffsetsIT {
    private final Stack stack;
    private final Worker worker;

    OffsetsIT(Stack stack) {
        this.stack = stack;
        this.worker = stack.worker();
    }

    @Test
    void aResetWritesEverythingAgain() {
        Sink sink = sinkOfTwoPartitions("reset");

        worker.stop(sink.connector());
        worker.resetOffsets(sink.connector());
        worker.resetOffsets(sink.connector());
        worker.resume(sink.connector());

        assertThat(numbers(sink, "reset")).containsExactly(0L, 0L, 1L, 1L, 2L, 2L, 10L, 10L, 11L, 11L, 12L, 12L);
    }

    @Test
    void aPatchMovesEachPartitionAsAsked() {
        Sink sink = sinkOfTwoPartitions("patch");

        worker.stop(sink.connector());
        send("patch", 1, 13, 16);
        worker.patchOffset(sink.connector(), "patch", 0, 2);
        worker.patchOffset(sink.connector(), "patch", 1, 5);
        worker.resume(sink.connector());

        assertThat(numbers(sink, "patch")).containsExactly(0L, 1L, 2L, 2L, 10L, 11L, 12L, 15L);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    void aRecreatedTopicFailsUntilItsOffsetsArePatched(int newRecords) {
        String topic = "recreated_" + newRecords;
        Sink sink = sinkOfTwoPartitions(topic);

        worker.stop(sink.connector());
        stack.topics().recreate(topic, 2);
        send(topic, 0, 20, 20 + newRecords);
        worker.resume(sink.connector());
        Await.until(
                "the task has failed", () -> worker.failure(sink.connector()).isPresent());

        assertThat(worker.failure(sink.connector()).orElseThrow())
                .contains("a new record at offset 0", "already reached offset 3", "PATCH /connectors/");
        worker.stop(sink.connector());
        worker.patchOffset(sink.connector(), topic, 0, 0);
        worker.patchOffset(sink.connector(), topic, 1, 0);
        worker.resume(sink.connector());
        send(topic, 1, 30, 31);
        assertThat(numbers(sink, topic))
                .doesNotHaveDuplicates()
                .hasSize(7 + newRecords)
                .contains(0L, 12L, 20L, 19L + newRecords, 30L);
    }

    /** Has written 0 to 2 from one partition, and 10 to 12 from the other. */
    private Sink sinkOfTwoPartitions(String topic) {
        stack.topics().create(topic, 2);
        send(topic, 0, 0, 3);
        send(topic, 1, 10, 13);
        return Sink.of(stack, topic).with("tasks.max", "2").deploy().awaitDrained();
    }

    private void send(String topic, int partition, long from, long to) {
        stack.topics()
                .send(LongStream.range(from, to)
                        .mapToObj(n -> new ProducerRecord<byte[], byte[]>(
                                topic, partition, null, ("{\"n\":" + n + "}").getBytes(UTF_8)))
                        .toList());
    }

    private static List<Long> numbers(Sink sink, String topic) {
        return sink.awaitDrained().table(topic).rows().stream()
                .map(row -> (Long) row.get("n"))
                .sorted()
                .toList();
    }
}
