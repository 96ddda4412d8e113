package io.weir.schema.internal.avro;

import static org.apache.kafka.connect.data.Schema.BYTES_SCHEMA;
import static org.apache.kafka.connect.data.Schema.INT32_SCHEMA;
import static org.apache.kafka.connect.data.Schema.INT64_SCHEMA;

import io.weir.schema.internal.avro.AvroType.Kind;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Maps the Avro types that contain no others. Logical types that Connect lacks take the names that Debezium gave them,
 * which sinks know, so that none decays to a bare number.
 */
final class Leaves {
    private static final String UUID = "io.debezium.data.Uuid";

    /** By Avro type and logical type. */
    private static final Map<String, String> CONNECT_NAMES = Map.of(
            "int date", Date.LOGICAL_NAME,
            "int time-millis", Time.LOGICAL_NAME,
            "long timestamp-millis", Timestamp.LOGICAL_NAME);

    private static final Map<String, String> DEBEZIUM_NAMES = Map.of(
            "long time-micros", "io.debezium.time.MicroTime",
            "long timestamp-micros", "io.debezium.time.MicroTimestamp",
            "long timestamp-nanos", "io.debezium.time.NanoTimestamp",
            "long local-timestamp-millis", "io.debezium.time.Timestamp",
            "long local-timestamp-micros", "io.debezium.time.MicroTimestamp",
            "long local-timestamp-nanos", "io.debezium.time.NanoTimestamp",
            "string uuid", UUID);

    private Leaves() {}

    static Kind kind(Schema avro) {
        String logical = String.valueOf(avro.getProp(Vocabulary.LOGICAL_TYPE));
        return switch (avro.getType()) {
            case BYTES -> logical.equals("big-decimal") ? Kind.BIG_DECIMAL : Kind.BYTES;
            case FIXED -> {
                if (logical.equals("uuid") && avro.getFixedSize() == 16) {
                    yield Kind.UUID;
                }
                yield logical.equals("duration") && avro.getFixedSize() == 12 ? Kind.DURATION : Kind.FIXED;
            }
            default -> Kind.valueOf(avro.getType().name());
        };
    }

    static SchemaBuilder connect(Kind kind, Schema avro, Mapping mapping) {
        return switch (kind) {
            case NULL -> SchemaBuilder.string().optional();
            case UUID -> SchemaBuilder.string().name(UUID).parameter(Vocabulary.AVRO_LOGICAL_TYPE, "uuid");
            case DURATION ->
                SchemaBuilder.struct()
                        .name("org.apache.avro.Duration")
                        .field("months", INT64_SCHEMA)
                        .field("days", INT64_SCHEMA)
                        .field("millis", INT64_SCHEMA);
            case BIG_DECIMAL ->
                SchemaBuilder.struct()
                        .name("io.debezium.data.VariableScaleDecimal")
                        .field("scale", INT32_SCHEMA)
                        .field("value", BYTES_SCHEMA);
            default -> annotated(plain(kind, avro), avro, mapping);
        };
    }

    static SchemaBuilder json() {
        return SchemaBuilder.string().name("io.debezium.data.Json");
    }

    /** The logical type that Avro has for one of Connect's own times, or null. */
    static @Nullable String logicalTypeOf(@Nullable String connectName) {
        return CONNECT_NAMES.entrySet().stream()
                .filter(entry -> entry.getValue().equals(connectName))
                .map(entry -> entry.getKey().substring(entry.getKey().indexOf(' ') + 1))
                .findFirst()
                .orElse(null);
    }

    private static SchemaBuilder plain(Kind kind, Schema avro) {
        return switch (kind) {
            case BOOLEAN -> SchemaBuilder.bool();
            case INT ->
                switch (String.valueOf(avro.getProp(Vocabulary.TYPE))) {
                    case "int8" -> SchemaBuilder.int8();
                    case "int16" -> SchemaBuilder.int16();
                    default -> SchemaBuilder.int32();
                };
            case LONG -> SchemaBuilder.int64();
            case FLOAT -> SchemaBuilder.float32();
            case DOUBLE -> SchemaBuilder.float64();
            case BYTES -> SchemaBuilder.bytes();
            case FIXED -> SchemaBuilder.bytes().parameter(Vocabulary.FIXED_SIZE, String.valueOf(avro.getFixedSize()));
            case ENUM -> {
                if (avro.hasEnumSymbol(null)) {
                    throw new DataException("The Avro schema is malformed: a symbol of an enum is not text.");
                }
                SchemaBuilder symbols = SchemaBuilder.string().parameter(Vocabulary.ENUM, avro.getFullName());
                avro.getEnumSymbols().forEach(symbol -> symbols.parameter(Vocabulary.ENUM + "." + symbol, symbol));
                yield symbols;
            }
            default -> SchemaBuilder.string();
        };
    }

    private static SchemaBuilder annotated(SchemaBuilder connect, Schema avro, Mapping mapping) {
        String given = Annotations.text(avro, Vocabulary.NAME, mapping);
        String logical = avro.getProp(Vocabulary.LOGICAL_TYPE);
        String key = avro.getType().getName() + " " + logical;
        boolean binary = avro.getType() == Schema.Type.BYTES || avro.getType() == Schema.Type.FIXED;
        if (binary && (given == null ? "decimal".equals(logical) : given.equals(Decimal.LOGICAL_NAME))) {
            decimal(connect, avro);
        } else if (given == null && CONNECT_NAMES.containsKey(key)) {
            connect.name(CONNECT_NAMES.get(key));
        } else if (given == null && DEBEZIUM_NAMES.containsKey(key)) {
            connect.name(DEBEZIUM_NAMES.get(key)).parameter(Vocabulary.AVRO_LOGICAL_TYPE, logical);
        }
        return Annotations.apply(connect, avro, mapping);
    }

    /** Reads the properties itself: Avro ignores a scale above the precision, which PostgreSQL allows. */
    private static void decimal(SchemaBuilder connect, Schema avro) {
        Object scale = avro.getObjectProp("scale");
        connect.name(Decimal.LOGICAL_NAME).parameter(Decimal.SCALE_FIELD, scale == null ? "0" : scale.toString());
        Object precision = avro.getObjectProp("precision");
        if (precision != null && !precision.equals(Vocabulary.UNKNOWN_PRECISION)) {
            connect.parameter(Vocabulary.PRECISION, precision.toString());
        }
    }
}
