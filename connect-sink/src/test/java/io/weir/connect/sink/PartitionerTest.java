package io.weir.connect.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.registry.stub.StubRegistry;
import io.weir.schema.avro.AvroReencoder;
import io.weir.schema.internal.table.Captures;
import io.weir.schema.internal.table.Wire;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The sink stores each record with its Kafka partition, and Paimon tells the bucket that it went to. */
class PartitionerTest extends SinkFixture {
    private static final int SLOTS = 8;

    /** A way to send the key of row n, and the members that the record's value has for it. */
    record Spelling(String name, String primaryKey, String declared, IntFunction<Object> key, IntFunction<String> row) {
        @Override
        public String toString() {
            return name;
        }
    }

    static Stream<Spelling> spellings() {
        IntFunction<String> number = n -> "\"id\":" + n;
        IntFunction<String> digits = n -> "\"id\":\"" + n + "\"";
        IntFunction<String> text = n -> "\"id\":\"clé-" + n + "-of-some-length\"";
        IntFunction<String> pair = n -> "\"b\":" + n + ",\"a\":\"x" + n % 3 + "\"";
        return Stream.of(
                new Spelling("Long", "id", "", n -> (long) n, number),
                new Spelling("Integer", "id", "", n -> n, number),
                new Spelling("UUID", "id", "", n -> new UUID(n, n), n -> "\"id\":\"" + new UUID(n, n) + "\""),
                new Spelling("String", "id", "id STRING", n -> "clé-" + n + "-of-some-length", text),
                new Spelling("digits of a number", "id", "id BIGINT", n -> "" + n, number),
                new Spelling("digits of a text", "id", "id STRING", n -> "" + n, digits),
                new Spelling("Long of a text", "id", "id STRING", n -> (long) n, digits),
                new Spelling(
                        "digits past 64 bits",
                        "id",
                        "id STRING",
                        n -> "123456789012345678901234567890" + Math.abs(n),
                        n -> "\"id\":\"123456789012345678901234567890" + Math.abs(n) + "\""),
                new Spelling("JSON string", "id", "id STRING", n -> utf8("\"" + n + "\""), digits),
                new Spelling("JSON with a number", "id", "", n -> utf8("{" + number.apply(n) + "}"), number),
                new Spelling("JSON with text", "id", "", n -> "{" + text.apply(n) + "}", text),
                new Spelling("JSON with two fields", "a,b", "", n -> utf8("{" + pair.apply(n) + "}"), pair),
                new Spelling("in another order", "b,a", "b BIGINT, a STRING", n -> "{" + pair.apply(n) + "}", pair),
                new Spelling("part of a key", "b", "b BIGINT", n -> utf8("{" + pair.apply(n) + "}"), pair),
                new Spelling(
                        "JSON with the schema int32",
                        "id",
                        "",
                        n -> utf8("{\"schema\":{\"type\":\"int32\"},\"payload\":" + n + "}"),
                        number));
    }

    static Stream<String> captures() {
        return Captures.names().stream();
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void aKeyGoesToThePartitionOfItsBucket(Spelling spelling) {
        sendRows(spelling, SLOTS);
        sinkInto("bucket=8", "weir.primary-key=" + spelling.primaryKey());

        assertThat(assertLinedUp("t", SLOTS)).isEqualTo(SLOTS);
    }

    @ParameterizedTest
    @CsvSource({"bucket=8,3", "bucket=8,12", "dynamic-bucket.initial-buckets=8,8"})
    void eachSlotHasOnePartition(String option, int partitions) {
        sendRows(spellings().findFirst().orElseThrow(), partitions);
        sinkInto(option, "weir.primary-key=id");

        assertThat(assertLinedUp("t", partitions)).isEqualTo(SLOTS);
    }

    @Test
    void aDeclaredTypeIsHashedAsDeclared() {
        sendRows(new Spelling("INT", "id", "id INT", n -> n, n -> "\"id\":" + n), SLOTS);
        sinkInto("bucket=8", "weir.primary-key=id", "weir.columns=id INT");

        assertThat(assertLinedUp("t", SLOTS)).isEqualTo(SLOTS);
    }

    @ParameterizedTest
    @MethodSource("captures")
    void debeziumsJsonLinesUp(String capture) {
        sendCapture(capture, partitioner(), Wire::asBytes);
        sinkInto("bucket=8");

        assertCaptureLinedUp(capture);
    }

    @ParameterizedTest
    @MethodSource("captures")
    void debeziumsAvroLinesUp(String capture) {
        try (StubRegistry registry = StubRegistry.start()) {
            String url = "weir.schema.registry.url=" + registry.url();
            AvroReencoder avro = new AvroReencoder(registry.url());
            sendCapture(capture, partitioner(url), wire -> CapturesTest.asAvro(wire, avro));
            sinkInto("bucket=8", url);
        }
        assertCaptureLinedUp(capture);
    }

    @Test
    void aRegistryOutageCanBeRetried() {
        try (StubRegistry registry = StubRegistry.start()) {
            Wire wire = Captures.records("pg-basic").values().iterator().next().get(0);
            Object key =
                    CapturesTest.asAvro(wire, new AvroReencoder(registry.url())).key();
            WeirPartitioner partitioner =
                    partitioner("weir.schema.registry.url=" + registry.url(), "weir.schema.registry.max.retries=0");

            registry.failWith(503);
            assertThatThrownBy(() -> partition(partitioner, "t", key, null, SLOTS))
                    .isInstanceOf(RetriableException.class);
            registry.recover();
            assertThat(partition(partitioner, "t", key, null, SLOTS))
                    .isEqualTo(partition(partitioner(), "t", wire.key(), null, SLOTS));
        }
    }

    @Test
    void aTopicCanHaveSettingsOfItsOwn() {
        WeirPartitioner partitioner = partitioner("weir.slots.a.b=2", "weir.key-columns.a.b=id BIGINT");

        assertThat(IntStream.range(0, 100).map(n -> partition(partitioner, "a.b", "" + n, null, SLOTS)))
                .containsOnly(0, 1);
        assertThat(IntStream.range(0, 100).map(n -> partition(partitioner, "c", n, null, SLOTS)))
                .containsOnly(0, 1, 2, 3, 4, 5, 6, 7);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                          | ''                 | It has no key
            42            | ''                 | Set weir.key-columns
            abc           | ''                 | Set weir.key-columns
            {}            | ''                 | Set weir.key-columns
            [1]           | ''                 | Set weir.key-columns
            {"id":1.5}    | ''                 | Field 'id': The key does not tell this column's type
            {"id":{"a":1}}| ''                 | Field 'id': The key does not tell this column's type
            {"id":null}   | ''                 | Field 'id': This column is null or missing
            {"other":1}   | id BIGINT          | Field 'id': This column is null or missing
            abc           | id BIGINT          | Field 'id'
            1             | a BIGINT, b BIGINT | Its key is one value
            """)
    void aKeyThatCannotBeLinedUpIsRefused(String key, String declared, String message) {
        WeirPartitioner partitioner = partitioner("weir.key-columns=" + declared);

        assertThatThrownBy(() -> partition(partitioner, "t", key, utf8("{\"id\":1}"), SLOTS))
                .isInstanceOf(KafkaException.class)
                .hasMessageStartingWith("Cannot line up a record of t.")
                .hasMessageContaining(message);
    }

    @Test
    void anAvroKeyNeedsTheRegistry() {
        assertThatThrownBy(() -> partition(partitioner(), "t", new byte[] {0, 0, 0, 0, 1, 2}, null, SLOTS))
                .hasMessageContaining("weir.schema.registry.url");
    }

    @Test
    void aHeartbeatPassesWhateverColumnsAreDeclared() {
        WeirPartitioner partitioner = partitioner("weir.key-columns=id BIGINT");
        List<Wire> heartbeats = Captures.records("pg-transactions-heartbeats").entrySet().stream()
                .filter(topic -> topic.getKey().startsWith("__debezium-heartbeat"))
                .flatMap(topic -> topic.getValue().stream())
                .toList();

        assertThat(heartbeats)
                .extracting(wire -> partition(partitioner, wire.topic(), wire.key(), utf8(wire.value()), SLOTS))
                .containsOnly(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            weir.key-columns=id BIGINT     | Set weir.slots
            weir.slots=0                   | at least 1
            weir.slots=eight               | weir.slots
            weir.slot=8                    | has no setting weir.slot.
            weir.key-columns=id            | such as 'id BIGINT'
            weir.key-columns=id ARRAY<INT> | cannot be part of a key
            """)
    void aWrongSettingIsRefused(String pair, String message) {
        String[] parts = pair.split("=", 2);

        assertThatThrownBy(() -> new WeirPartitioner().configure(Map.of(parts[0], parts[1])))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(message);
    }

    private void sendRows(Spelling spelling, int partitions) {
        WeirPartitioner partitioner = partitioner("weir.key-columns=" + spelling.declared());
        for (int n = -50; n < 50; n++) {
            String value = "{" + spelling.row().apply(n) + "}";
            int partition = partition(partitioner, "t", spelling.key().apply(n), utf8(value), partitions);
            kafka.send(new TopicPartition("t", partition), null, value, Map.of());
        }
    }

    private void sendCapture(String capture, WeirPartitioner partitioner, Function<Wire, SinkRecord> converter) {
        Captures.records(capture).forEach((topic, wires) -> {
            for (SinkRecord record : wires.stream().map(converter).toList()) {
                int partition = partition(partitioner, topic, record.key(), (byte[]) record.value(), SLOTS);
                if (record.key() == null) {
                    assertThat(partition).isZero();
                } else {
                    kafka.send(new TopicPartition(topic, partition), record);
                }
            }
        });
    }

    private void sinkInto(String option, String... more) {
        sink(Stream.concat(Stream.of("weir.options." + option, "weir.kafka-columns=partition"), Stream.of(more))
                .toArray(String[]::new));
    }

    private void assertCaptureLinedUp(String capture) {
        Captures.expected(capture).forEachEntry((topic, source) -> {
            if (!source.get("primary_key").isEmpty()) {
                assertThat(assertLinedUp(topic.replace('.', '_'), SLOTS)).isPositive();
            }
        });
    }

    /** Returns the number of buckets that have rows. */
    private int assertLinedUp(String table, int partitions) {
        Map<Integer, Set<Object>> sources = table(table).byBucket("_kafka_partition");
        sources.forEach((bucket, from) ->
                assertThat(from).as("the partitions of bucket %s", bucket).containsExactly(bucket % partitions));
        return sources.size();
    }

    private static WeirPartitioner partitioner(String... pairs) {
        Map<String, Object> settings = new HashMap<>(Map.of("weir.slots", SLOTS, "acks", "all"));
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            settings.put(parts[0], parts[1]);
        }
        WeirPartitioner partitioner = new WeirPartitioner();
        partitioner.configure(settings);
        return partitioner;
    }

    private static int partition(WeirPartitioner partitioner, String topic, Object key, byte[] value, int partitions) {
        List<PartitionInfo> infos = IntStream.range(0, partitions)
                .mapToObj(partition -> new PartitionInfo(topic, partition, null, null, null))
                .toList();
        Cluster cluster = new Cluster("cluster", List.of(), infos, Set.of(), Set.of());
        return partitioner.partition(topic, key, serialize(key), value, value, cluster);
    }

    private static byte[] serialize(Object key) {
        if (key instanceof Number number) {
            return new LongSerializer().serialize("t", number.longValue());
        }
        return key == null || key instanceof byte[] ? (byte[]) key : utf8(key.toString());
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
