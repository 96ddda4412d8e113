package io.weir.connect.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.weir.registry.stub.StubRegistry;
import io.weir.schema.avro.AvroReencoder;
import io.weir.schema.internal.table.Captures;
import io.weir.schema.internal.table.Wire;
import io.weir.store.Weir;
import io.weir.store.api.Warehouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Real change events end on the rows that their database ended on, as Paimon reads them, with no setting of a table. */
class CapturesTest extends SinkFixture {
    static Stream<String> captures() {
        return Captures.names().stream();
    }

    @ParameterizedTest
    @MethodSource("captures")
    void asJsonBytes(String capture) {
        send(capture, Wire::asBytes);
        sink();
        assertMirrors(capture, false);
    }

    @ParameterizedTest
    @MethodSource("captures")
    void throughJsonConverter(String capture) {
        send(capture, Wire::throughJsonConverter);
        sink();
        assertMirrors(capture, true);
    }

    @ParameterizedTest
    @MethodSource("captures")
    void asAvroBytes(String capture) {
        try (StubRegistry registry = StubRegistry.start()) {
            AvroReencoder avro = new AvroReencoder(registry.url());
            send(capture, wire -> asAvro(wire, avro));
            sink("weir.schema.registry.url=" + registry.url());
        }
        assertMirrors(capture, false);
    }

    @ParameterizedTest
    @MethodSource("captures")
    void withARestartAfterEachRecord(String capture) {
        Captures.records(capture).forEach((topic, records) -> {
            for (Wire wire : records) {
                kafka.send(new TopicPartition(topic, 0), wire.asBytes());
                sink();
            }
        });
        assertMirrors(capture, false);
    }

    static SinkRecord asAvro(Wire wire, AvroReencoder avro) {
        byte[] key = wire.key() == null ? null : wire.key().getBytes(UTF_8);
        byte[] value = wire.value() == null ? null : wire.value().getBytes(UTF_8);
        return wire.record(
                Wire.bytes(avro.encode(wire.topic(), true, key)), Wire.bytes(avro.encode(wire.topic(), false, value)));
    }

    private void send(String capture, Function<Wire, SinkRecord> converter) {
        Captures.records(capture)
                .forEach((topic, records) ->
                        records.forEach(wire -> kafka.send(new TopicPartition(topic, 0), converter.apply(wire))));
    }

    private void assertMirrors(String capture, boolean throughJsonConverter) {
        List<String> tables = new ArrayList<>();
        Captures.expected(capture).forEachEntry((topic, source) -> {
            String name = "default." + topic.replace('.', '_');
            tables.add(name);
            Paimon table = table(name);
            assertThat(table.primaryKey())
                    .containsExactlyInAnyOrderElementsOf(source.get("primary_key")
                            .valueStream()
                            .map(JsonNode::asText)
                            .toList());
            SourceTable expected = new SourceTable(topic, source);
            assertThat(currentRows(table).stream().map(expected::show))
                    .as(name)
                    .containsExactlyInAnyOrderElementsOf(expected.rows(throughJsonConverter));
        });
        try (Warehouse warehouse = Weir.open(warehouse().toString())) {
            assertThat(warehouse.tables()).containsExactlyInAnyOrderElementsOf(tables);
        }
    }

    /** A table without a key holds changes, which are folded here. */
    private static List<Map<String, Object>> currentRows(Paimon table) {
        List<Map<String, Object>> added = new ArrayList<>();
        List<Map<String, Object>> retracted = new ArrayList<>();
        List<String> columns = table.columns();
        for (List<Object> values : table.rows()) {
            Map<String, Object> row = new HashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                row.put(columns.get(i), values.get(i));
            }
            (String.valueOf(row.remove("_op")).startsWith("-") ? retracted : added).add(row);
        }
        retracted.forEach(row ->
                assertThat(added.remove(row)).as("a retraction of %s", row).isTrue());
        return added;
    }
}
