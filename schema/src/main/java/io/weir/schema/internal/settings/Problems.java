package io.weir.schema.internal.settings;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;

/** What is wrong with a configuration, by key, so that a user sees all of it at once. */
public final class Problems {
    private final Map<String, List<String>> byKey = new LinkedHashMap<>();

    public void add(String key, String message) {
        List<String> messages = byKey.computeIfAbsent(key, unused -> new ArrayList<>());
        if (!messages.contains(message)) {
            messages.add(message);
        }
    }

    /** What {@code parser} returns; or, if it refuses the key's value, {@code fallback}. */
    public <T> T parse(String key, Supplier<T> parser, T fallback) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            add(key, String.valueOf(e.getMessage()));
            return fallback;
        }
    }

    public boolean isEmpty() {
        return byKey.isEmpty();
    }

    public Map<String, List<String>> byKey() {
        return byKey;
    }

    /** The answer to Connect's {@code validate}: each setting's value, with these problems and no others. */
    public Config toConfig(ConfigDef definition, Map<String, String> properties) {
        Map<String, ConfigValue> values = new LinkedHashMap<>();
        for (ConfigValue value : definition.validate(properties)) {
            values.put(value.name(), new ConfigValue(value.name(), value.value(), List.of(), new ArrayList<>()));
        }
        byKey.forEach(
                (key, messages) -> messages.forEach(values.computeIfAbsent(key, ConfigValue::new)::addErrorMessage));
        return new Config(List.copyOf(values.values()));
    }

    public void throwIfAny() {
        if (!isEmpty()) {
            throw new ConfigException(byKey.entrySet().stream()
                    .map(entry -> entry.getKey() + ": " + String.join(" ", entry.getValue()))
                    .collect(Collectors.joining("\n")));
        }
    }
}
