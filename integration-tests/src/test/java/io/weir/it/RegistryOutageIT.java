package io.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.stack.Stack;
import io.weir.registry.stub.StubRegistry;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A record is not bad because its schema cannot be fetched just now. */
@ExtendWith(SharedStack.class)
class RegistryOutageIT {
    // More than one fetch with all its retries, so that the client has given up at least twice.
    private static final int REFUSALS = 5;
    private static final String SCHEMA = """
            {"type": "record", "name": "%s", "fields": [{"name": "id", "type": "long"}]}""";

    @ParameterizedTest
    @EnumSource(names = {"BYTES", "AVRO"})
    void theTaskWaitsAndLosesNothing(Converter converter, Stack stack) {
        String topic = "outage-" + converter;
        StubRegistry registry = stack.registry();
        int known = registry.register("known", SCHEMA.formatted("Known"));
        int unseen = registry.register("unseen", SCHEMA.formatted("Unseen"));
        stack.topics().create(topic, 1);
        stack.topics().send(List.of(record(topic, known, 1)));
        Sink sink = impatient(Sink.of(stack, topic).with(converter))
                .withDeadLetters(topic + "-dead")
                .deploy()
                .awaitDrained();

        int earlier = registry.requests();
        registry.failWith(503);
        stack.topics().send(List.of(record(topic, known, 2), record(topic, unseen, 3), record(topic, known, 4)));
        stack.worker()
                .await(
                        "the sink has asked in vain",
                        () -> registry.requests() >= earlier + REFUSALS
                                || stack.topics().lag(sink.connector()) == 0);
        assertThat(stack.topics().lag(sink.connector())).isGreaterThanOrEqualTo(2);
        registry.recover();
        sink.awaitDrained();

        // The table has no key, so a record that was written twice would show.
        assertThat(sink.table(topic).rows())
                .containsExactlyInAnyOrder(Map.of("id", 1L), Map.of("id", 2L), Map.of("id", 3L), Map.of("id", 4L));
        assertThat(TopicReader.read(stack, topic + "-dead")).isEmpty();
    }

    private static Sink impatient(Sink sink) {
        return sink.with("weir.schema.registry.url", sink.stack().registry().url())
                .with("weir.schema.registry.max.retries", "1")
                .with("weir.schema.registry.retries.wait.ms", "10")
                .with("value.converter.max.retries", "1")
                .with("value.converter.retries.wait.ms", "10");
    }

    /** Confluent's wire format: a zero, the schema's id, and here a small number in Avro's zigzag form. */
    private static ProducerRecord<byte[], byte[]> record(String topic, int schema, int id) {
        return new ProducerRecord<>(
                topic,
                ByteBuffer.allocate(6)
                        .put((byte) 0)
                        .putInt(schema)
                        .put((byte) (id * 2))
                        .array());
    }
}
