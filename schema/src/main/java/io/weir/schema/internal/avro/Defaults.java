package io.weir.schema.internal.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.JsonProperties;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries default values between Connect schemas and Avro's JSON. Those that hold a struct, or a map with keys other than
 * strings, stay behind: Connect cannot validate the one, nor JSON spell the other.
 */
final class Defaults {
    private static final Logger LOG = LoggerFactory.getLogger(Defaults.class);
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private Defaults() {}

    /** Gives {@code connect} the field's default, or else the one in the type's {@code connect.default}. */
    static void read(SchemaBuilder connect, org.apache.avro.Schema.@Nullable Field field, @Nullable Object ofType) {
        if (staysBehind(connect)) {
            return;
        }
        try {
            Object ofField = field == null ? null : field.defaultVal();
            Object value =
                    fromJson(connect, ofField == null || ofField == JsonProperties.NULL_VALUE ? ofType : ofField);
            if (value != null) {
                connect.defaultValue(value);
            }
        } catch (RuntimeException e) {
            LOG.warn(
                    "Ignoring the default of {}: it does not fit its type.",
                    field == null ? connect.type() : field.name());
        }
    }

    /** The schema's default as JSON, or null if it has none that can travel. */
    static @Nullable JsonNode write(Schema schema) {
        if (schema.defaultValue() == null || staysBehind(schema)) {
            return null;
        }
        try {
            return toJson(schema, schema.defaultValue());
        } catch (DataException e) {
            LOG.warn("Leaving out a default that does not fit its type: {}", e.getMessage());
            return null;
        }
    }

    /** Whether every Avro library takes this as a field's default. They differ on NaN, and on unions inside. */
    static boolean suitsField(Schema schema, JsonNode json) {
        return switch (schema.type()) {
            case FLOAT32, FLOAT64 -> json.isNumber();
            case ARRAY ->
                json.isEmpty()
                        || (json.get(0).isValueNode() && !schema.valueSchema().isOptional());
            case MAP -> json.isEmpty();
            default -> true;
        };
    }

    private static boolean staysBehind(Schema schema) {
        return switch (schema.type()) {
            case STRUCT -> true;
            case ARRAY -> staysBehind(schema.valueSchema());
            case MAP -> schema.keySchema().type() != Schema.Type.STRING || staysBehind(schema.valueSchema());
            default -> false;
        };
    }

    private static @Nullable Object fromJson(Schema schema, @Nullable Object json) {
        if (json == null || json == JsonProperties.NULL_VALUE) {
            return null;
        }
        return switch (schema.type()) {
            case INT8, INT16, INT32, INT64 -> ConnectValues.fromLong(schema, ConnectValues.toLong(schema, json));
            case FLOAT32 -> Float.valueOf(json.toString());
            case FLOAT64 -> Double.valueOf(json.toString());
            case BYTES ->
                ConnectValues.fromBytes(
                        schema, json instanceof String text ? text.getBytes(ISO_8859_1) : (byte[]) json);
            case ARRAY -> {
                List<@Nullable Object> list = new ArrayList<>();
                ((List<?>) json).forEach(element -> list.add(fromJson(schema.valueSchema(), element)));
                yield list;
            }
            case MAP -> {
                Map<Object, @Nullable Object> map = new LinkedHashMap<>();
                ((Map<?, ?>) json).forEach((key, value) -> map.put(key, fromJson(schema.valueSchema(), value)));
                yield map;
            }
            default -> json;
        };
    }

    private static JsonNode toJson(Schema schema, @Nullable Object value) {
        if (value == null) {
            return JSON.nullNode();
        }
        return switch (schema.type()) {
            case BOOLEAN -> JSON.booleanNode((Boolean) value);
            case INT8, INT16, INT32, INT64 -> JSON.numberNode(ConnectValues.toLong(schema, value));
            case FLOAT32, FLOAT64 ->
                Double.isFinite(((Number) value).doubleValue())
                        ? JSON.numberNode(Double.parseDouble(value.toString()))
                        : JSON.textNode(value.toString());
            case STRING -> JSON.textNode((String) value);
            case BYTES -> JSON.textNode(new String(ConnectValues.toBytes(schema, value), ISO_8859_1));
            case ARRAY -> {
                ArrayNode array = JSON.arrayNode();
                ((List<?>) value).forEach(element -> array.add(toJson(schema.valueSchema(), element)));
                yield array;
            }
            case MAP -> {
                ObjectNode map = JSON.objectNode();
                ((Map<?, ?>) value)
                        .forEach((key, item) -> map.set(String.valueOf(key), toJson(schema.valueSchema(), item)));
                yield map;
            }
            case STRUCT -> throw new DataException("A struct cannot be a default.");
        };
    }
}
