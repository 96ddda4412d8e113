package io.weir.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.weir.demo.stack.Connector;
import io.weir.demo.stack.Json;
import io.weir.demo.stack.Project;
import io.weir.demo.stack.Stack;
import io.weir.demo.stack.TopicCursor;
import io.weir.store.data.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The way back: the mirrors' changes go to Kafka, and from there into a second set of tables. */
final class RoundTrip {
    private final Stack stack;
    private final Connector source;
    private final Connector sink;

    RoundTrip(Project project, Stack stack) {
        this.stack = stack;
        this.source = project.connector("changes-source.json");
        this.sink = project.connector("copy-sink.json");
    }

    /** The name that the second sink gives to the copy of a shop's table. */
    static String copyOf(String table) {
        return "copy." + Shop.mirrorOf(table);
    }

    void deploySource() {
        stack.worker().deploy(source);
        stack.awaitSent(source, mirrors());
    }

    /** Waits for the changes so far to be in Kafka, and then in the copies. */
    void deploySink() {
        stack.awaitSent(source, mirrors());
        stack.worker().deploy(sink);
        stack.awaitDrained(sink);
    }

    /** The events in Kafka about one order, with its status before and after each. */
    Rows events(long order) {
        List<List<@Nullable Object>> values = new ArrayList<>();
        try (TopicCursor topic = new TopicCursor(stack.broker(), "changes." + Shop.mirrorOf("orders"))) {
            for (var record : topic.readToEnd()) {
                if (record.value() != null && payload(record.key()).path("id").asLong() == order) {
                    JsonNode event = payload(record.value());
                    values.add(Stream.of("/op", "/before/status", "/after/status", "/after/parcel")
                            .<@Nullable Object>map(path -> event.at(path).textValue())
                            .toList());
                }
            }
        }
        return new Rows(
                Field.parseAll("op STRING, `before.status` STRING, `after.status` STRING, `after.parcel` STRING"),
                values);
    }

    private static List<String> mirrors() {
        return Shop.TABLES.stream().map(Shop::mirrorOf).toList();
    }

    private static JsonNode payload(byte[] json) {
        return Json.parse(new String(json, StandardCharsets.UTF_8)).path("payload");
    }
}
