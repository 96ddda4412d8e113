package io.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.weir.demo.stack.Connector;
import io.weir.demo.stack.Database;
import io.weir.demo.stack.Json;
import io.weir.demo.stack.Project;
import io.weir.demo.stack.Stack;
import io.weir.demo.stack.TopicCursor;
import io.weir.demo.stack.Worker;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** PostgreSQL with the default replica identity, Debezium, the sink, the source, and a second sink. */
@ExtendWith(SharedStack.class)
class RoundTripIT {
    private static final String MIRROR = "trip_public_payments";
    private static final int ROUNDS = 6;
    private static final int CHANGES_PER_ROUND = 60;

    private final Random random = new Random(Long.getLong("weir.seed", 1));
    /** Every state that a row has had in the database. */
    private final Set<Map<String, Object>> versions = new HashSet<>();

    private final Project project = Project.locate();
    private final Connector debezium = new Connector(
                    "trip", project.connector("postgres-source.json").config())
            .with("topic.prefix", "trip")
            .with("slot.name", "trip")
            .with("table.include.list", "public.payments");
    private final Connector mirrorSink = project.connector("mirror-sink.json")
            .with("topics.regex", "trip\\.public\\..*")
            .with("weir.options.bucket", "4");
    private final Connector source = project.connector("changes-source.json")
            .with("weir.tables.regex", "default\\.trip_.*")
            .with("weir.discovery.interval.ms", "200")
            .with("topic.creation.default.partitions", "3")
            .with("tasks.max", "2");
    private final Connector copySink = project.connector("copy-sink.json");

    @Test
    void bothTablesEqualTheDatabaseAndEveryBeforeIsTrue(Stack stack) {
        try (Database database = stack.postgres().connect()) {
            database.execute("""
                    CREATE TABLE payments (
                        id bigint PRIMARY KEY, shop text NOT NULL, amount numeric(10, 2) NOT NULL, note text NOT NULL)""");
            changeRows(database);
            stack.worker().deploy(source);
            stack.worker().deploy(debezium);
            stack.awaitCaptured(debezium);
            stack.worker().deploy(mirrorSink);
            for (int round = 0; round < ROUNDS; round++) {
                awaitSent(stack);
                if (round == ROUNDS / 2) {
                    database.execute("TRUNCATE payments");
                }
                changeRows(database);
            }
            awaitSent(stack);
            stack.worker().deploy(copySink);
            stack.awaitDrained(copySink);

            List<Map<String, Object>> rows = database.query("SELECT * FROM payments");
            Values.assertSameRows("the mirror", rows, table(stack, "default").rows());
            Values.assertSameRows("the copy", rows, table(stack, "copy").rows());
            try (TopicCursor topic = new TopicCursor(stack.broker(), "changes." + MIRROR)) {
                List<JsonNode> events = events(topic.readToEnd());
                assertBeforesAreTrue(events);
                assertSumsAddUp(events, database);

                resetOffsets(stack);
                List<JsonNode> again = events(topic.readToEnd());
                assertThat(again).allMatch(event -> event.path("op").asText().equals("r"));
                Values.assertSameRows(
                        "the full read",
                        rows,
                        again.stream().map(event -> row(event.path("after"))).toList());
            }
            database.execute("DROP TABLE payments");
        }
    }

    private void assertBeforesAreTrue(List<JsonNode> events) {
        Map<Object, Map<String, Object>> current = new HashMap<>();
        for (JsonNode event : events) {
            Map<String, Object> before = row(event.path("before"));
            Map<String, Object> after = row(event.path("after"));
            Object id = (after == null ? before : after).get("id");
            assertThat(before).as("%s", event).isEqualTo(current.get(id));
            assertThat(before != null)
                    .as("%s", event)
                    .isEqualTo(event.path("op").asText().matches("u|d"));
            assertThat(after == null || versions.contains(after))
                    .as("%s", event)
                    .isTrue();
            current.put(id, after);
        }
        assertThat(events).map(event -> event.path("op").asText()).contains("c", "u", "d");
    }

    private static void assertSumsAddUp(List<JsonNode> events, Database database) {
        Map<Object, BigDecimal> sums = new HashMap<>();
        for (JsonNode event : events) {
            Optional.ofNullable(row(event.path("after")))
                    .ifPresent(row -> sums.merge(row.get("shop"), (BigDecimal) row.get("amount"), BigDecimal::add));
            Optional.ofNullable(row(event.path("before")))
                    .ifPresent(row ->
                            sums.merge(row.get("shop"), ((BigDecimal) row.get("amount")).negate(), BigDecimal::add));
        }
        sums.values().removeIf(sum -> sum.signum() == 0);
        assertThat(sums)
                .isNotEmpty()
                .isEqualTo(database.query("SELECT shop, SUM(amount) FROM payments GROUP BY shop").stream()
                        .collect(Collectors.toMap(row -> row.get("shop"), row -> row.get("sum"))));
    }

    private void changeRows(Database database) {
        for (int i = 0; i < CHANGES_PER_ROUND; i++) {
            int id = random.nextInt(50);
            int shop = random.nextInt(5);
            BigDecimal amount = BigDecimal.valueOf(1 + random.nextInt(100_000), 2);
            String sql = switch (random.nextInt(5)) {
                case 0 -> "DELETE FROM payments WHERE id = " + id;
                case 1 -> "UPDATE payments SET shop = 's%s' WHERE id = %s".formatted(shop, id);
                case 2 -> "UPDATE payments SET amount = %s WHERE id = %s".formatted(amount, id);
                default ->
                    "INSERT INTO payments VALUES (%s, 's%s', %s, 'n%s') ON CONFLICT (id) DO UPDATE SET note = excluded.note"
                            .formatted(id, shop, amount, i);
            };
            versions.addAll(database.query(sql + " RETURNING *"));
        }
    }

    private void awaitSent(Stack stack) {
        stack.awaitCaptured(debezium);
        stack.awaitDrained(mirrorSink);
        stack.awaitSent(source, List.of(MIRROR));
    }

    private void resetOffsets(Stack stack) {
        String path = "/connectors/" + source.name();
        Worker worker = stack.worker();
        worker.call("PUT", path + "/stop", "");
        worker.await("the source has stopped", () -> {
            JsonNode status = worker.call("GET", path + "/status", "");
            return status.at("/connector/state").asText().equals("STOPPED")
                    && status.path("tasks").isEmpty();
        });
        assertThat(worker.offsets(source)).hasSize(4);
        worker.call("DELETE", path + "/offsets", "");
        assertThat(worker.offsets(source)).isEmpty();
        worker.call("PUT", path + "/resume", "");
        stack.awaitSent(source, List.of(MIRROR));
    }

    private static PaimonTable table(Stack stack, String database) {
        return new PaimonTable(stack.warehouse().resolve(database + ".db").resolve(MIRROR));
    }

    private static List<JsonNode> events(List<ConsumerRecord<byte[], byte[]>> records) {
        return records.stream()
                .filter(record -> record.value() != null)
                .map(record -> Json.parse(new String(record.value(), StandardCharsets.UTF_8))
                        .path("payload"))
                .toList();
    }

    private static Map<String, Object> row(JsonNode image) {
        if (image.isNull()) {
            return null;
        }
        BigInteger cents =
                new BigInteger(Base64.getDecoder().decode(image.path("amount").asText()));
        return Map.of(
                "id", image.path("id").asLong(),
                "shop", image.path("shop").asText(),
                "amount", new BigDecimal(cents, 2),
                "note", image.path("note").asText());
    }
}
