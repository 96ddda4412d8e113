package io.weir.schema.internal.registry;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A schema as the registry holds it.
 *
 * @param id zero if the registry did not tell it
 * @param guid null if the registry did not tell it, as none did before Confluent 8
 * @param type {@code AVRO}, {@code PROTOBUF} or {@code JSON}
 * @param references the texts of the schemas that this one needs, each after those that it needs itself
 * @param hasRules whether a data contract asks writers to check or transform values
 */
public record RegisteredSchema(
        int id, @Nullable UUID guid, String type, String text, List<String> references, boolean hasRules) {}
