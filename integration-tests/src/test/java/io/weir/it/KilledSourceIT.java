package io.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.weir.demo.Clicks;
import io.weir.demo.stack.Connector;
import io.weir.demo.stack.Json;
import io.weir.demo.stack.Project;
import io.weir.demo.stack.Stack;
import io.weir.demo.stack.TopicCursor;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** The source under exactly-once, across {@code kill -9}. That is a setting of the worker, so it has its own. */
class KilledSourceIT {
    private static final int CLICKS_PER_STEP = 30_000;

    private final Project project = Project.locate();
    private final Clicks clicks = new Clicks("clicks", 11);
    private final Connector sink =
            project.connector("clicks-sink.json").with("consumer.override.session.timeout.ms", "10000");
    // Small transactions, so that a kill falls among them.
    private final Connector source =
            project.connector("unique-clicks-source.json").with("weir.poll.max.records", "200");
    private final List<String> received = new ArrayList<>();

    @Test
    void theTopicHasEachClickOnce() {
        try (Stack stack = new Stack(project, Map.of("exactly.once.source.support", "enabled"), List.of())) {
            stack.topics().create("clicks", 2);
            stack.topics().create("unique-clicks", 3);
            stack.worker().deploy(sink);
            stack.topics().send(clicks.next(CLICKS_PER_STEP));
            stack.awaitDrained(sink);
            try (TopicCursor topic = new TopicCursor(stack.broker(), "unique-clicks")) {
                // First during the full read.
                stack.worker().deploy(source);
                killAtTheNextRecords(stack, topic);
                awaitAll(stack, topic);

                // Then among the changes, with the sink at work in the same process.
                stack.topics().send(clicks.next(CLICKS_PER_STEP));
                killAtTheNextRecords(stack, topic);
                stack.topics().send(clicks.next(CLICKS_PER_STEP));
                awaitAll(stack, topic);
            }
        }

        assertThat(clicks.distinct()).hasSize(60_000);
        Values.assertSameRows(
                "the topic",
                clicks.distinct().stream()
                        .map(row -> row.get("click_id") + " resent=false")
                        .toList(),
                received);
    }

    private void killAtTheNextRecords(Stack stack, TopicCursor topic) {
        stack.worker().await("more clicks are in the topic", () -> receive(topic.poll()));
        stack.worker().kill();
        receive(topic.readToEnd());
        System.out.printf(
                "Killed the worker at %s of %s clicks.%n",
                received.size(), clicks.distinct().size());
        stack.worker().start();
        stack.worker().awaitReady();
    }

    private void awaitAll(Stack stack, TopicCursor topic) {
        stack.awaitDrained(sink);
        stack.awaitSent(source, List.of("clicks"));
        // A transaction's markers reach its partitions one by one.
        stack.worker().await("the last transaction is visible", () -> {
            receive(topic.readToEnd());
            return new HashSet<>(received).size() >= clicks.distinct().size();
        });
    }

    private boolean receive(List<ConsumerRecord<byte[], byte[]>> records) {
        for (var record : records) {
            JsonNode row = Json.parse(new String(record.value(), StandardCharsets.UTF_8));
            received.add(row.path("click_id").asText() + " resent=" + row.path("resent"));
        }
        return !records.isEmpty();
    }
}
