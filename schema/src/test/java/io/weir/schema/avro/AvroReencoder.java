package io.weir.schema.avro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.json.JsonConverter;

/** Turns a record that Debezium wrote through JsonConverter into what it would have written through ours. */
public final class AvroReencoder {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final JsonConverter SCHEMAS = new JsonConverter();

    static {
        SCHEMAS.configure(Map.of(), false);
    }

    private final WeirAvroConverter keys = new WeirAvroConverter();
    private final WeirAvroConverter values = new WeirAvroConverter();

    public AvroReencoder(String registryUrl) {
        keys.configure(Map.of("schema.registry.url", registryUrl), true);
        values.configure(Map.of("schema.registry.url", registryUrl), false);
    }

    /** Re-encodes a key or value of {@code schema} and {@code payload}. Null, or a null payload, gives null. */
    public byte[] encode(String topic, boolean key, byte[] jsonWithSchema) {
        SchemaAndValue data = connectData(jsonWithSchema);
        return (key ? keys : values).fromConnectData(topic, data.schema(), data.value());
    }

    /** What the connector handed to its converter. JsonConverter would not give it back: it reads NaN as zero. */
    public static SchemaAndValue connectData(byte[] jsonWithSchema) {
        if (jsonWithSchema == null) {
            return SchemaAndValue.NULL;
        }
        try {
            JsonNode json = JSON.readTree(jsonWithSchema);
            Schema schema = SCHEMAS.asConnectSchema(json.get("schema"));
            return new SchemaAndValue(schema, value(schema, json.get("payload")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Object value(Schema schema, JsonNode json) {
        if (json == null || json.isNull()) {
            return null;
        }
        return switch (String.valueOf(schema.name())) {
            case Decimal.LOGICAL_NAME ->
                Decimal.toLogical(schema, Base64.getDecoder().decode(json.asText()));
            case Date.LOGICAL_NAME -> Date.toLogical(schema, json.intValue());
            case Time.LOGICAL_NAME -> Time.toLogical(schema, json.intValue());
            case Timestamp.LOGICAL_NAME -> Timestamp.toLogical(schema, json.longValue());
            default -> plainValue(schema, json);
        };
    }

    private static Object plainValue(Schema schema, JsonNode json) {
        return switch (schema.type()) {
            case BOOLEAN -> json.booleanValue();
            case INT8 -> Byte.valueOf(json.asText());
            case INT16 -> Short.valueOf(json.asText());
            case INT32 -> Integer.valueOf(json.asText());
            case INT64 -> Long.valueOf(json.asText());
            case FLOAT32 -> Float.valueOf(json.asText());
            case FLOAT64 -> Double.valueOf(json.asText());
            case STRING -> json.textValue();
            case BYTES -> Base64.getDecoder().decode(json.asText());
            case ARRAY -> {
                List<Object> list = new ArrayList<>();
                json.forEach(element -> list.add(value(schema.valueSchema(), element)));
                yield list;
            }
            case MAP -> {
                Map<String, Object> map = new LinkedHashMap<>();
                json.forEachEntry((key, entry) -> map.put(key, value(schema.valueSchema(), entry)));
                yield map;
            }
            case STRUCT -> {
                Struct struct = new Struct(schema);
                schema.fields().forEach(field -> struct.put(field, value(field.schema(), json.get(field.name()))));
                yield struct;
            }
        };
    }
}
