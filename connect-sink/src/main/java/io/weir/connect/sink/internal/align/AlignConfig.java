package io.weir.connect.sink.internal.align;

import io.weir.schema.internal.avro.AvroFormat;
import io.weir.schema.internal.event.BinaryFormat;
import io.weir.schema.internal.registry.RegistryConfig;
import io.weir.store.api.WeirException;
import io.weir.store.data.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The partitioner's share of a producer's settings. One that ends in a topic's name is for that topic alone. */
final class AlignConfig {
    static final String SLOTS = "weir.slots";
    static final String KEY_COLUMNS = "weir.key-columns";

    private static final String REGISTRY_PREFIX = "weir.schema.registry.";

    private final Map<String, Integer> slots = new HashMap<>();
    private final Map<String, List<Field>> keyColumns = new HashMap<>();
    private final Map<String, Object> registry = new HashMap<>();

    AlignConfig(Map<String, ?> settings) {
        settings.forEach((name, value) -> {
            if (name.startsWith("weir.") && value != null) {
                add(name, value);
            }
        });
        if (!slots.containsKey(SLOTS)) {
            throw new ConfigException(
                    "Set weir.slots to the table's bucket option, or else to its dynamic-bucket.initial-buckets.");
        }
    }

    int slots(String topic) {
        return slots.getOrDefault(SLOTS + "." + topic, Objects.requireNonNull(slots.get(SLOTS)));
    }

    /** Empty if each key is to tell its own columns. */
    List<Field> keyColumns(String topic) {
        return keyColumns.getOrDefault(KEY_COLUMNS + "." + topic, keyColumns.getOrDefault(KEY_COLUMNS, List.of()));
    }

    @Nullable
    BinaryFormat newAvroFormat() {
        return registry.isEmpty() ? null : new AvroFormat(RegistryConfig.from(registry, REGISTRY_PREFIX));
    }

    private void add(String name, Object value) {
        if (isFormOf(SLOTS, name)) {
            Object count = ConfigDef.parseType(name, value, ConfigDef.Type.INT);
            ConfigDef.Range.atLeast(1).ensureValid(name, count);
            slots.put(name, (Integer) count);
        } else if (isFormOf(KEY_COLUMNS, name)) {
            keyColumns.put(name, parseColumns(name, value.toString()));
        } else if (name.startsWith(REGISTRY_PREFIX)) {
            registry.put(name, value);
        } else {
            throw new ConfigException("Weir's partitioner has no setting %s. It has %s, %s and %s*."
                    .formatted(name, SLOTS, KEY_COLUMNS, REGISTRY_PREFIX));
        }
    }

    private static boolean isFormOf(String setting, String name) {
        return name.equals(setting) || name.startsWith(setting + ".");
    }

    private static List<Field> parseColumns(String name, String text) {
        try {
            List<Field> columns = text.isBlank() ? List.of() : Field.parseAll(text);
            if (columns.stream().anyMatch(column -> column.type().isNested())) {
                throw new ConfigException(name, text, "An array, a map or a row cannot be part of a key.");
            }
            return columns;
        } catch (WeirException | IllegalArgumentException e) {
            throw new ConfigException(name, text, e.getMessage() + " Give names and types, such as 'id BIGINT'.");
        }
    }
}
