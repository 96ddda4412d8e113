package io.weir.demo.stack;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A connector's definition, in the shape that {@code POST /connectors} takes. */
public record Connector(String name, Map<String, String> config) {
    public Connector {
        config = Map.copyOf(config);
    }

    static Connector read(Path file) {
        try {
            JsonNode json = Json.parse(Files.readString(file));
            Map<String, String> config = new HashMap<>();
            json.required("config").forEachEntry((key, value) -> config.put(key, value.asText()));
            return new Connector(json.required("name").asText(), config);
        } catch (IOException e) {
            throw new StackException("Cannot read " + file, e);
        }
    }

    public Connector with(String key, String value) {
        Map<String, String> changed = new HashMap<>(config);
        changed.put(key, value);
        return new Connector(name, changed);
    }

    /** The consumer group in which a sink records how far it has got. */
    String group() {
        return "connect-" + name;
    }
}
