package io.weir.schema.internal.avro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Writes a Connect schema as an Avro schema, with the properties that Confluent's converter gives it. */
final class SchemaWriter {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private final Mapping mapping;
    /** What each Avro name stands for. Connect lets two types share a name; Avro does not. */
    private final Map<String, Object> definitions = new HashMap<>();

    private String namespace = "";
    private int depth;

    private SchemaWriter(Mapping mapping) {
        this.mapping = mapping;
    }

    static String write(Schema schema, Mapping mapping) {
        return new SchemaWriter(mapping).type(schema).toString();
    }

    private JsonNode type(Schema schema) {
        if (++depth > TypeCompiler.MAX_DEPTH) {
            throw new DataException("The schema contains itself, or nests more than %s deep.".formatted(depth - 1));
        }
        JsonNode type = isUnion(schema) ? union(schema) : optional(schema, required(schema));
        depth--;
        return type;
    }

    private JsonNode optional(Schema schema, JsonNode required) {
        if (!schema.isOptional()) {
            return required;
        }
        // A field's default belongs to the first branch.
        return fieldDefault(schema) == null
                ? JSON.arrayNode().add("null").add(required)
                : JSON.arrayNode().add(required).add("null");
    }

    private JsonNode union(Schema schema) {
        ArrayNode branches = JSON.arrayNode();
        if (schema.isOptional()) {
            branches.add("null");
        }
        schema.fields().forEach(field -> branches.add(required(field.schema())));
        return branches;
    }

    /** A struct that stands for a union is written as one if its fields would get their names back. */
    private boolean isUnion(Schema schema) {
        return schema.type() == Schema.Type.STRUCT
                && Vocabulary.UNION.equals(schema.name())
                && !schema.fields().isEmpty()
                && schema.fields().stream().allMatch(this::isBranch);
    }

    private boolean isBranch(Field field) {
        Schema schema = field.schema();
        if (schema.type() != Schema.Type.STRUCT && !isEnum(schema) && !isFixed(schema)) {
            return field.name().equals(typeName(schema));
        }
        String name = String.valueOf(schema.name());
        return field.name().equals(name) || field.name().equals(AvroNames.simple(name));
    }

    private JsonNode required(Schema schema) {
        if (schema.type() == Schema.Type.STRUCT) {
            return named(schema, schema.name(), "record", type -> type.set("fields", fields(schema)));
        }
        if (isEnum(schema)) {
            String name = ConnectValues.parameter(schema, Vocabulary.ENUM);
            return named(schema, name, "enum", type -> type.set("symbols", symbols(schema)));
        }
        if (isFixed(schema)) {
            int size = ConnectValues.number(schema, Vocabulary.FIXED_SIZE);
            return named(schema, schema.name(), "fixed", type -> type.put("size", size));
        }
        ObjectNode type = JSON.objectNode().put("type", typeName(schema));
        if (schema.type() == Schema.Type.ARRAY) {
            type.set("items", type(schema.valueSchema()));
        } else if (schema.type() == Schema.Type.MAP && hasAvroKeys(schema)) {
            type.set("values", type(schema.valueSchema()));
        } else if (schema.type() == Schema.Type.MAP) {
            type.set("items", mapEntry(schema));
        }
        return annotate(type, schema);
    }

    private String typeName(Schema schema) {
        return switch (schema.type()) {
            case INT8, INT16, INT32 -> "int";
            case INT64 -> "long";
            case FLOAT32 -> "float";
            case FLOAT64 -> "double";
            case MAP -> hasAvroKeys(schema) ? "map" : "array";
            default -> schema.type().getName();
        };
    }

    private boolean hasAvroKeys(Schema map) {
        Schema key = map.keySchema();
        return key.type() == Schema.Type.STRING && (!key.isOptional() || mapping.optionalMapKeys());
    }

    private boolean isEnum(Schema schema) {
        return mapping.enhanced()
                && schema.type() == Schema.Type.STRING
                && ConnectValues.parameter(schema, Vocabulary.ENUM) != null;
    }

    private static boolean isFixed(Schema schema) {
        return schema.type() == Schema.Type.BYTES && ConnectValues.parameter(schema, Vocabulary.FIXED_SIZE) != null;
    }

    private static ArrayNode symbols(Schema schema) {
        ArrayNode symbols = JSON.arrayNode();
        schema.parameters().forEach((key, symbol) -> {
            if (key.startsWith(Vocabulary.ENUM + ".")) {
                symbols.add(symbol);
            }
        });
        return symbols;
    }

    private ArrayNode fields(Schema struct) {
        List<String> names = AvroNames.ofFields(struct, mapping);
        ArrayNode fields = JSON.arrayNode();
        for (Field field : struct.fields()) {
            String name = names.get(fields.size());
            ObjectNode written = field(name, field.schema());
            if (!name.equals(field.name()) && !mapping.scrubsNames()) {
                written.put(Vocabulary.ORIGINAL_FIELD_NAME, field.name());
            }
            fields.add(written);
        }
        return fields;
    }

    private ObjectNode field(String name, Schema schema) {
        ObjectNode field = JSON.objectNode().put("name", name);
        field.set("type", type(schema));
        JsonNode fallback = fieldDefault(schema);
        if (fallback != null || schema.isOptional()) {
            field.set("default", fallback == null ? JSON.nullNode() : fallback);
        }
        return field;
    }

    private @Nullable JsonNode fieldDefault(Schema schema) {
        JsonNode json = Defaults.write(schema);
        boolean entries = schema.type() == Schema.Type.MAP && !hasAvroKeys(schema);
        return json != null && !entries && Defaults.suitsField(schema, json) ? json : null;
    }

    private JsonNode mapEntry(Schema map) {
        return define(Vocabulary.MAP_ENTRY, List.of(map.keySchema(), map.valueSchema()), "record", entry -> {
            entry.putArray("fields").add(field("key", map.keySchema())).add(field("value", map.valueSchema()));
            if (!entry.path("name").asText().equals(Vocabulary.MAP_ENTRY)) {
                entry.put(Vocabulary.INTERNAL_TYPE, Vocabulary.MAP_ENTRY_MARK);
            }
        });
    }

    private JsonNode named(Schema schema, @Nullable String name, String type, Consumer<ObjectNode> content) {
        Object meaning = Arrays.asList(
                schema.type() == Schema.Type.STRUCT ? schema.fields() : type,
                schema.name(),
                schema.version(),
                schema.doc(),
                schema.parameters(),
                Defaults.write(schema));
        String wanted = name == null ? Vocabulary.NAMELESS : AvroNames.ofType(name, mapping);
        return define(wanted, meaning, type, content.andThen(definition -> annotate(definition, schema)));
    }

    /** A definition under the first free name that starts like {@code wanted}, or the name of an equal one. */
    private JsonNode define(String wanted, Object meaning, String type, Consumer<ObjectNode> content) {
        String base = wanted.contains(".") ? wanted : namespace + wanted;
        String name = base;
        for (int n = 2; definitions.containsKey(name); n++) {
            if (meaning.equals(definitions.get(name))) {
                return JSON.textNode(name);
            }
            name = base + n;
        }
        // Until it is complete it equals nothing, so a schema that contains itself runs into the depth limit.
        definitions.put(name, new Object());
        String outer = namespace;
        namespace = name.substring(0, name.lastIndexOf('.') + 1);
        ObjectNode definition = JSON.objectNode().put("type", type).put("name", name);
        content.accept(definition);
        namespace = outer;
        definitions.put(name, meaning);
        return definition;
    }

    private ObjectNode annotate(ObjectNode type, Schema schema) {
        String logical = Leaves.logicalTypeOf(schema.name());
        if (ConnectValues.isDecimal(schema)) {
            logical = "decimal";
            boolean known = ConnectValues.parameter(schema, Vocabulary.PRECISION) != null;
            type.put("scale", ConnectValues.scale(schema));
            type.put(
                    "precision",
                    known ? ConnectValues.number(schema, Vocabulary.PRECISION) : Vocabulary.UNKNOWN_PRECISION);
        } else if (logical == null) {
            logical = ConnectValues.parameter(schema, Vocabulary.AVRO_LOGICAL_TYPE);
        }
        if (mapping.metaData()) {
            addMetaData(type, schema);
        }
        if (schema.type() == Schema.Type.INT8 || schema.type() == Schema.Type.INT16) {
            type.put(Vocabulary.TYPE, schema.type().getName());
        }
        return logical == null ? type : type.put(Vocabulary.LOGICAL_TYPE, logical);
    }

    private static void addMetaData(ObjectNode type, Schema schema) {
        if (schema.doc() != null) {
            type.put(Vocabulary.DOC, schema.doc());
        }
        if (schema.version() != null) {
            type.put(Vocabulary.VERSION, schema.version());
        }
        if (schema.parameters() != null) {
            schema.parameters().forEach(type.putObject(Vocabulary.PARAMETERS)::put);
        }
        JsonNode fallback = Defaults.write(schema);
        if (fallback != null) {
            type.set(Vocabulary.DEFAULT, fallback);
        }
        if (schema.name() != null) {
            type.put(Vocabulary.NAME, schema.name());
        }
    }
}
