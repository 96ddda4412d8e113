package io.weir.it;

import io.weir.demo.stack.Connector;
import java.util.List;
import java.util.Map;

/** The ways in which a sink can be handed its records. */
enum Converter {
    /** Weir decodes the bytes itself. */
    BYTES("org.apache.kafka.connect.converters.ByteArrayConverter", Map.of()),
    JSON("org.apache.kafka.connect.json.JsonConverter", Map.of("replace.null.with.default", "false")),
    AVRO("io.weir.schema.avro.WeirAvroConverter", Map.of("schema.registry.url", "${env:SCHEMA_REGISTRY_URL}"));

    private final String className;
    private final Map<String, String> settings;

    Converter(String className, Map<String, String> settings) {
        this.className = className;
        this.settings = settings;
    }

    /** The connector, with this converter for keys and values. */
    Connector applyTo(Connector connector) {
        Connector changed = connector;
        for (String key : List.of("key.converter", "value.converter")) {
            changed = changed.with(key, className);
            for (var setting : settings.entrySet()) {
                changed = changed.with(key + "." + setting.getKey(), setting.getValue());
            }
        }
        return changed;
    }
}
