package io.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.connect.sink.WeirPartitioner;
import io.weir.demo.Clicks;
import io.weir.demo.stack.Connector;
import io.weir.demo.stack.Database;
import io.weir.demo.stack.Project;
import io.weir.demo.stack.Stack;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.GroupType;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Several tasks on one table: topics that are lined up with it, Kafka's newer group protocol, and the metrics. */
@ExtendWith(SharedStack.class)
class ManyTasksIT {
    private static final int TASKS = 4;
    private static final int SLOTS = 8;

    private final Stack stack;

    ManyTasksIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void aProducersAlignedTopicStagesNothing() {
        String topic = "aligned";
        stack.topics().create(topic, SLOTS);
        Sink sink = spread(sink(topic).with("weir.primary-key", "id"));
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                stack.broker().address(),
                "enable.metrics.push",
                false,
                "partitioner.class",
                WeirPartitioner.class.getName(),
                "weir.slots",
                SLOTS);

        try (var producer = new KafkaProducer<>(settings, new LongSerializer(), new StringSerializer())) {
            for (int round = 1; round <= 3; round++) {
                for (long id = 0; id < 500; id++) {
                    producer.send(new ProducerRecord<>(topic, id, "{\"id\":%s,\"round\":%s}".formatted(id, round)));
                }
                producer.flush();
                sink.awaitDrained();
            }
        }

        PaimonTable table = sink.table(topic);
        assertThat(table.rows()).hasSize(500).allMatch(row -> row.get("round").equals(3L));
        assertThat(table.buckets()).hasSize(SLOTS);
        assertThat(table.stagedAfter(0)).isEmpty();
    }

    @Test
    void debeziumsAlignedTopicStagesNothing() {
        String topic = "lined.lined.items";
        Connector source = new Connector(
                        "lined",
                        Project.locate().connector("postgres-source.json").config())
                .with("topic.prefix", "lined")
                .with("slot.name", "lined")
                .with("schema.include.list", "lined")
                .with("producer.override.partitioner.class", WeirPartitioner.class.getName())
                .with("producer.override.weir.slots", "" + SLOTS)
                .with("producer.override.weir.schema.registry.url", "${env:SCHEMA_REGISTRY_URL}");
        stack.topics().create(topic, SLOTS);
        Sink sink = spread(sink(topic).with("weir.schema.registry.url", "${env:SCHEMA_REGISTRY_URL}"));

        try (Database database = stack.postgres().connect()) {
            database.execute("""
                    CREATE SCHEMA lined;
                    CREATE TABLE lined.items (id int, shop text, price bigint, PRIMARY KEY (shop, id));
                    INSERT INTO lined.items SELECT n, 'shop ' || n % 7, n FROM generate_series(1, 300) n""");
            stack.worker().deploy(source);
            stack.awaitCaptured(source);
            sink.awaitDrained();
            database.execute(
                    "UPDATE lined.items SET price = 0 WHERE id % 2 = 0; DELETE FROM lined.items WHERE id > 200");
            stack.awaitCaptured(source);

            PaimonTable table = sink.awaitDrained().table(topic);
            Values.assertSameRows(
                    topic, Values.map(database.query("SELECT * FROM lined.items"), Values::plain), table.rows());
            assertThat(table.buckets()).hasSize(SLOTS);
            assertThat(table.stagedAfter(0)).isEmpty();
            database.execute("DROP SCHEMA lined CASCADE");
        }
    }

    @Test
    void theConsumerGroupProtocolRebalancesExactly() {
        String topic = "new_protocol";
        Traffic traffic = new Traffic(topic, List.of("keyed"), "events", 1);
        stack.topics().create(topic, 6);
        Sink sink = spread(Sink.of(stack, topic)
                .with("tasks.max", "" + TASKS)
                .with("weir.route-field", "target")
                .with("weir.table.default.keyed.options.bucket", "" + SLOTS)
                .with("consumer.override.group.protocol", "consumer"));

        try (Feeder feeder = new Feeder(stack.topics(), traffic)) {
            feeder.awaitVisible(stack.worker(), sink.connector());
            stack.worker().restartTask(sink.connector(), 0);
            awaitSpread(sink);
            feeder.awaitVisible(stack.worker(), sink.connector());
        }

        // Once more when idle, where the tasks that give partitions up have no new offsets to commit.
        sink.awaitDrained();
        stack.worker().restartTask(sink.connector(), 1);
        awaitSpread(sink);
        try (Feeder feeder = new Feeder(stack.topics(), traffic)) {
            feeder.awaitVisible(stack.worker(), sink.connector());
        }

        assertThat(stack.topics().group(sink.connector()).orElseThrow().type()).isEqualTo(GroupType.CONSUMER);
        traffic.assertEachRecordOnce(sink.awaitDrained().table("events"));
        traffic.assertLatestRows("keyed", sink.table("keyed"));
        traffic.assertLookupChangelog("keyed", sink.table("keyed"));
    }

    @Test
    void metricsShowInJmxAndAmongTheWorkersOwn() throws Exception {
        String topic = "metered";
        stack.topics().create(topic, SLOTS);
        Sink sink = spread(sink(topic)
                .with("weir.primary-key", "click_id")
                .with("weir.options.merge-engine", "first-row")
                .with("errors.tolerance", "all"));
        stack.topics().send(new Clicks(topic, 1).next(3000));
        sink.awaitDrained();
        stack.topics().send(List.of(new ProducerRecord<>(topic, "{\"click_id\":null}".getBytes(UTF_8))));
        sink.awaitDrained();

        String tags =
                "connector=%s,table=default.%s,*".formatted(sink.connector().name(), topic);
        List<String> patterns = List.of("weir:type=sink-table," + tags, "kafka.connect:type=plugins," + tags);
        try (Jmx jmx = new Jmx(stack.worker())) {
            for (String beans : patterns) {
                assertThat(jmx.count(beans)).as(beans).isEqualTo(TASKS);
                assertThat(jmx.sum(beans, "rows-written-total")).isEqualTo(3000);
                assertThat(jmx.sum(beans, "rows-duplicate-total")).isPositive();
                assertThat(jmx.sum(beans, "records-bad-total")).isEqualTo(1);
                assertThat(jmx.sum(beans, "commits-total")).isGreaterThanOrEqualTo(TASKS);
                assertThat(jmx.sum(beans, "sorted-runs")).isPositive();
            }
            stack.worker().stop(sink.connector());
            stack.worker().await("the metrics are gone", () -> patterns.stream().allMatch(p -> jmx.count(p) == 0));
        }
    }

    private Sink sink(String topic) {
        return Sink.of(stack, topic).with("tasks.max", "" + TASKS).with("weir.options.bucket", "" + SLOTS);
    }

    private Sink spread(Sink sink) {
        awaitSpread(sink.deploy());
        return sink;
    }

    private void awaitSpread(Sink sink) {
        stack.worker().await("each task has partitions", () -> stack.topics().isSpreadOver(sink.connector(), TASKS));
    }
}
