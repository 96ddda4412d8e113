package io.weir.schema.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.store.Weir;
import io.weir.store.api.Table;
import io.weir.store.api.Warehouse;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random records give the same schema, rows and refusals as bytes and as Connect data. */
class EqualPathsTest {
    private static final int SEEDS = 300;
    private static final int RECORDS = 12;
    private static final List<String> TEXTS = List.of("", "a", "12", "1.5", "é😀\"\\\n", "true", "2025-03-01");

    private final ObjectMapper json = new ObjectMapper();
    private Random random;
    private int stored;

    @Test
    void withoutSchemas() {
        compare(() -> {
            Wire wire = Wire.of(json.valueToTree(object(3)).toString());
            return List.of(wire.asBytes(), wire.throughJsonConverter());
        });
    }

    @Test
    void withSchemas() {
        compare(() -> {
            Struct row = (Struct) value(struct(3).build());
            Wire wire = Wire.ofRow(row);
            return List.of(wire.asBytes(), wire.record(SchemaAndValue.NULL, new SchemaAndValue(row.schema(), row)));
        });
    }

    /** A schema that the store refused, or merged into another, would stop a sink or make it ask for ever. */
    @Test
    void theStoreTakesEveryProposedSchemaAsItIs(@TempDir Path folder) {
        try (Warehouse warehouse = Weir.open(folder.toString())) {
            for (int seed = 0; seed < SEEDS / 10; seed++) {
                random = new Random(seed);
                Mirror mirror =
                        new Mirror().put(Wire.of("{\"f2\":1,\"f3\":2,\"f0\":3}").asBytes());
                Table table = warehouse.create("t" + seed, mirror.schema(), Map.of());
                for (int i = 0; i < RECORDS; i++) {
                    Wire wire = random.nextBoolean()
                            ? Wire.of(json.valueToTree(object(3)).toString())
                            : Wire.ofRow((Struct) value(struct(3).build()));
                    accepts(mirror, wire.asBytes());
                    table = table.evolve(mirror.schema());
                    assertThat(table.schema().fields())
                            .as("seed " + seed)
                            .hasToString(mirror.schema().fields().toString());
                    mirror.use(table.schema());
                }
            }
        }
    }

    private void compare(Supplier<List<SinkRecord>> twins) {
        for (int seed = 0; seed < SEEDS; seed++) {
            random = new Random(seed);
            Mirror bytes = new Mirror();
            Mirror data = new Mirror();
            for (int i = 0; i < RECORDS; i++) {
                List<SinkRecord> records = twins.get();
                String context = "seed " + seed + ": "
                        + new String((byte[]) records.get(0).value(), StandardCharsets.UTF_8);
                assertThat(accepts(bytes, records.get(0))).as(context).isEqualTo(accepts(data, records.get(1)));
                assertThat(bytes.schema()).as(context).isEqualTo(data.schema());
                assertThat(bytes.changes()).as(context).isEqualTo(data.changes());
            }
            stored += bytes.changes().size();
        }
        assertThat(stored).as("records that were stored").isGreaterThan(SEEDS * RECORDS / 2);
    }

    private static boolean accepts(Mirror mirror, SinkRecord record) {
        try {
            mirror.put(record);
            return true;
        } catch (BadRecordException e) {
            return false;
        }
    }

    /** A name mostly has one kind of value, so that most records fit and some do not. */
    private int kindOf(int name, int kinds) {
        return random.nextInt(8) == 0 ? random.nextInt(kinds) : name % kinds;
    }

    private Map<String, Object> object(int depth) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 1 + random.nextInt(4); i > 0; i--) {
            int name = random.nextInt(14);
            object.put("f" + name, untyped(kindOf(name, 7), depth));
        }
        return object;
    }

    private Object untyped(int kind, int depth) {
        return switch (depth == 0 && kind > 4 ? 0 : kind) {
            case 0 -> null;
            case 1 -> random.nextBoolean();
            case 2 -> random.nextLong() >> random.nextInt(64);
            case 3 -> random.nextGaussian() * Math.pow(10, random.nextInt(20) - 10);
            case 4 -> TEXTS.get(random.nextInt(TEXTS.size()));
            case 5 -> object(depth - 1);
            default ->
                Stream.generate(() -> untyped(kindOf(5, 7), depth - 1))
                        .limit(random.nextInt(3))
                        .toList();
        };
    }

    private SchemaBuilder struct(int depth) {
        SchemaBuilder struct = SchemaBuilder.struct();
        random.ints(0, 15)
                .distinct()
                .limit(1 + random.nextInt(4))
                .boxed()
                .toList()
                .forEach(name -> struct.field(
                        "f" + name, schema(kindOf(name, 15), depth).optional().build()));
        return struct;
    }

    private SchemaBuilder schema(int kind, int depth) {
        return switch (depth == 0 && kind > 10 ? 0 : kind) {
            case 0 -> SchemaBuilder.string();
            case 1 -> SchemaBuilder.bool();
            case 2 -> SchemaBuilder.int16();
            case 3 -> SchemaBuilder.int64();
            case 4 -> SchemaBuilder.float32();
            case 5 -> SchemaBuilder.float64();
            case 6 -> SchemaBuilder.bytes();
            case 7 ->
                Decimal.builder(random.nextInt(6))
                        .parameter("connect.decimal.precision", "" + (20 + random.nextInt(25)));
            case 8 -> SchemaBuilder.int32().name("io.debezium.time.Date");
            case 9 ->
                SchemaBuilder.int64()
                        .name("io.debezium.time." + (random.nextBoolean() ? "Micro" : "Nano") + "Timestamp");
            case 10 -> org.apache.kafka.connect.data.Timestamp.builder();
            case 11 -> struct(depth - 1);
            case 12 ->
                SchemaBuilder.array(schema(kindOf(7, 15), depth - 1).optional().build());
            default ->
                SchemaBuilder.map(
                        kind == 13 ? Schema.STRING_SCHEMA : Schema.INT32_SCHEMA,
                        schema(kindOf(11, 15), depth - 1).optional().build());
        };
    }

    private Object value(Schema schema) {
        long bits = random.nextLong() >> random.nextInt(64);
        if (schema.isOptional() && random.nextInt(6) == 0) {
            return null;
        }
        if (Decimal.LOGICAL_NAME.equals(schema.name())) {
            return BigDecimal.valueOf(bits, Integer.parseInt(schema.parameters().get(Decimal.SCALE_FIELD)));
        }
        if (org.apache.kafka.connect.data.Timestamp.LOGICAL_NAME.equals(schema.name())) {
            return new java.util.Date(bits >> 20);
        }
        return switch (schema.type()) {
            case BOOLEAN -> random.nextBoolean();
            case INT8, INT16 -> (short) bits;
            case INT32 -> (int) bits;
            case INT64 -> bits;
            case FLOAT32 -> (float) random.nextGaussian();
            case FLOAT64 -> random.nextGaussian();
            case STRING -> TEXTS.get(random.nextInt(TEXTS.size()));
            case BYTES -> BigInteger.valueOf(bits).toByteArray();
            case ARRAY ->
                Stream.generate(() -> value(schema.valueSchema()))
                        .limit(random.nextInt(3))
                        .toList();
            case MAP -> {
                Map<Object, Object> map = new LinkedHashMap<>();
                IntStream.range(0, random.nextInt(3))
                        .forEach(i -> map.put(value(schema.keySchema()), value(schema.valueSchema())));
                yield map;
            }
            case STRUCT -> {
                Struct struct = new Struct(schema);
                schema.fields().forEach(field -> struct.put(field, value(field.schema())));
                yield struct;
            }
        };
    }
}
