package io.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.stack.Await;
import io.weir.demo.stack.Stack;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Connect's {@code errors.*} settings decide what becomes of a record that no table can hold. */
@ExtendWith(SharedStack.class)
class BadRecordsIT {
    private static final String WRONG_TYPE = "{\"id\":2,\"quantity\":\"many\"}";
    private static final String CUT_SHORT = "{\"id\":4,\"quantity\":";
    private static final List<String> VALUES = List.of(
            "{\"id\":1,\"quantity\":10}",
            WRONG_TYPE,
            "{\"id\":3,\"quantity\":30}",
            CUT_SHORT,
            "{\"id\":5,\"quantity\":50}");

    private final Stack stack;

    BadRecordsIT(Stack stack) {
        this.stack = stack;
    }

    @ParameterizedTest
    @EnumSource(names = {"BYTES", "JSON"})
    void badRecordsGoAloneToTheDeadLetterQueue(Converter converter) {
        String topic = "tolerated-" + converter;

        Sink sink = sinkOfMixedRecords(topic)
                .with(converter)
                .with("value.converter.schemas.enable", "false")
                .withDeadLetters(topic + "-dead")
                .deploy()
                .awaitDrained();

        assertThat(sink.table(topic).rows()).containsExactlyInAnyOrder(row(1, 10), row(3, 30), row(5, 50));
        var letters = TopicReader.read(stack, topic + "-dead");
        assertThat(letters).map(ConsumerRecord::value).containsExactlyInAnyOrder(WRONG_TYPE, CUT_SHORT);
        assertThat(letters)
                .filteredOn(letter -> letter.value().equals(WRONG_TYPE))
                .singleElement()
                .satisfies(letter -> {
                    assertThat(header(letter, "topic")).isEqualTo(topic);
                    assertThat(header(letter, "offset")).isEqualTo("1");
                    assertThat(header(letter, "exception.message"))
                            .contains(topic, "partition 0", "offset 1", "quantity", "number");
                });
    }

    @Test
    void withoutToleranceTheTaskStopsAtTheBadRecord() {
        Sink sink = sinkOfMixedRecords("strict").deploy();

        Await.until(
                "the task has failed",
                () -> stack.worker().failure(sink.connector()).isPresent());

        assertThat(stack.worker().failure(sink.connector()).orElseThrow()).contains("strict", "offset 1", "quantity");
        assertThat(stack.topics().lag(sink.connector())).isGreaterThanOrEqualTo(VALUES.size() - 1);
    }

    private Sink sinkOfMixedRecords(String topic) {
        stack.topics().create(topic, 1);
        stack.topics()
                .send(VALUES.stream()
                        .map(value -> new ProducerRecord<byte[], byte[]>(topic, value.getBytes(UTF_8)))
                        .toList());
        return Sink.of(stack, topic).with("weir.primary-key", "id");
    }

    private static Map<String, Object> row(long id, long quantity) {
        return Map.of("id", id, "quantity", quantity);
    }

    private static String header(ConsumerRecord<String, String> letter, String name) {
        return new String(
                letter.headers().lastHeader("__connect.errors." + name).value(), UTF_8);
    }
}
