package io.weir.connect.sink.internal.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigException;

/** What is wrong with a configuration, by key, so that a user sees all of it at once. */
final class Problems {
    private final Map<String, List<String>> byKey = new LinkedHashMap<>();

    void add(String key, String message) {
        List<String> messages = byKey.computeIfAbsent(key, unused -> new ArrayList<>());
        if (!messages.contains(message)) {
            messages.add(message);
        }
    }

    /** What {@code parser} returns; or, if it refuses the key's value, {@code fallback}. */
    <T> T parse(String key, Supplier<T> parser, T fallback) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            add(key, String.valueOf(e.getMessage()));
            return fallback;
        }
    }

    boolean isEmpty() {
        return byKey.isEmpty();
    }

    Map<String, List<String>> byKey() {
        return byKey;
    }

    void throwIfAny() {
        if (!isEmpty()) {
            throw new ConfigException(byKey.entrySet().stream()
                    .map(entry -> entry.getKey() + ": " + String.join(" ", entry.getValue()))
                    .collect(Collectors.joining("\n")));
        }
    }
}
