package io.weir.schema.internal.avro;

import java.util.Map;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/** Reads what an Avro schema says about a type besides its encoding: its name, version, doc and parameters. */
final class Annotations {
    private Annotations() {}

    /** Adds them to {@code connect}. A name that it has already stays. */
    static SchemaBuilder apply(SchemaBuilder connect, Schema avro, Mapping mapping) {
        if (connect.name() == null) {
            connect.name(name(avro, mapping));
        }
        connect.doc(avro.getDoc() == null ? text(avro, Vocabulary.DOC, mapping) : avro.getDoc());
        if (!mapping.metaData()) {
            return connect;
        }
        if (avro.getObjectProp(Vocabulary.VERSION) instanceof Integer version) {
            connect.version(version);
        }
        if (avro.getObjectProp(Vocabulary.PARAMETERS) instanceof Map<?, ?> parameters) {
            parameters.forEach((key, value) -> {
                if (value instanceof String || value instanceof Number || value instanceof Boolean) {
                    connect.parameter(key.toString(), value.toString());
                }
            });
        }
        return connect;
    }

    static @Nullable String text(Schema avro, String property, Mapping mapping) {
        return mapping.metaData() ? avro.getProp(property) : null;
    }

    private static @Nullable String name(Schema avro, Mapping mapping) {
        String given = text(avro, Vocabulary.NAME, mapping);
        if (given != null) {
            return given;
        }
        return switch (avro.getType()) {
            case RECORD, ENUM, FIXED -> avro.getFullName().startsWith(Vocabulary.NAMELESS) ? null : avro.getFullName();
            default -> null;
        };
    }
}
