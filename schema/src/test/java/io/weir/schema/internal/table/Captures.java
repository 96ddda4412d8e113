package io.weir.schema.internal.table;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The Debezium captures in {@code testdata/debezium}, for the tests of any module. */
public final class Captures {
    private static final Path FOLDER = Path.of("..", "testdata", "debezium");
    private static final ObjectMapper JSON = new ObjectMapper();

    private Captures() {}

    public static List<String> names() {
        try (Stream<Path> files = Files.list(FOLDER)) {
            return files.filter(Files::isDirectory)
                    .map(path -> path.getFileName().toString())
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The records of each topic, with offsets from 0. */
    public static Map<String, List<Wire>> records(String name) {
        Map<String, List<Wire>> byTopic = new LinkedHashMap<>();
        try {
            for (String line : Files.readAllLines(FOLDER.resolve(name).resolve("events.jsonl"))) {
                JsonNode event = JSON.readTree(line);
                String topic = event.get("topic").asText();
                Map<String, String> headers = new LinkedHashMap<>();
                event.path("headers")
                        .properties()
                        .forEach(header ->
                                headers.put(header.getKey(), header.getValue().asText()));
                List<Wire> records = byTopic.computeIfAbsent(topic, unseen -> new ArrayList<>());
                records.add(new Wire(topic, records.size(), text(event.get("key")), text(event.get("value")), headers));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return byTopic;
    }

    /** By topic, the source table's {@code columns}, {@code primary_key} and {@code rows}. */
    public static JsonNode expected(String name) {
        try {
            return JSON.readTree(FOLDER.resolve(name).resolve("expected.json").toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String text(JsonNode json) {
        return json.isNull() ? null : json.toString();
    }
}
