package io.weir.schema.internal.connect;

import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.LogicalTypes;
import io.weir.schema.internal.value.Shape;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Gives the shape of a Connect schema: the same object for as long as a converter repeats its own. */
public final class ConnectShapes {
    private static final int CACHED = 4096;
    private static final int MAX_DEPTH = 2 * Limits.MAX_DEPTH;
    /** All of Avro's unions have this name, so one inside another is no cycle. */
    private static final String AVRO_UNION = "io.confluent.connect.avro.Union";

    private final IdentityHashMap<Schema, Shape> cache = new IdentityHashMap<>();

    public Shape of(@Nullable Schema schema) {
        if (schema == null) {
            return Shape.ANY;
        }
        Shape shape = cache.get(schema);
        if (shape == null) {
            if (cache.size() >= CACHED) {
                cache.clear();
            }
            shape = convert(schema, new ArrayList<>(), new IdentityHashMap<>());
            cache.put(schema, shape);
        }
        return shape;
    }

    /** Parts that a schema uses many times are converted once, and remembered in {@code done}. */
    private static Shape convert(Schema schema, List<Schema> around, IdentityHashMap<Schema, Shape> done) {
        if (around.size() > MAX_DEPTH || around.stream().anyMatch(outer -> recurs(outer, schema))) {
            return Shape.JSON_TEXT;
        }
        Shape shape = done.get(schema);
        if (shape == null) {
            around.add(schema);
            Shape base = base(schema, part -> convert(part, around, done));
            around.remove(around.size() - 1);
            shape = LogicalTypes.apply(base, schema.name(), schema.parameters());
            done.put(schema, shape);
        }
        return shape;
    }

    private static Shape base(Schema schema, Function<Schema, Shape> parts) {
        return switch (schema.type()) {
            case BOOLEAN -> Shape.BOOLEAN;
            case INT8 -> Shape.INT8;
            case INT16 -> Shape.INT16;
            case INT32 -> Shape.INT32;
            case INT64 -> Shape.INT64;
            case FLOAT32 -> Shape.FLOAT32;
            case FLOAT64 -> Shape.FLOAT64;
            case STRING -> Shape.STRING;
            case BYTES -> Shape.BYTES;
            case ARRAY -> Shape.array(parts.apply(schema.valueSchema()));
            case MAP -> Shape.map(parts.apply(schema.keySchema()), parts.apply(schema.valueSchema()));
            case STRUCT ->
                Shape.struct(
                        schema.name(),
                        schema.fields().stream()
                                .map(field -> new Shape.Member(field.name(), parts.apply(field.schema())))
                                .toList());
        };
    }

    /** Converters close a cycle with the same object, or with a wrapper that has its name and fields. */
    @SuppressWarnings("ReferenceEquality") // Equality of cyclic schemas does not end.
    private static boolean recurs(Schema outer, Schema inner) {
        if (outer.type() != Schema.Type.STRUCT || inner.type() != Schema.Type.STRUCT) {
            return false;
        }
        return outer == inner
                || (outer.name() != null
                        && outer.name().equals(inner.name())
                        && !outer.name().equals(AVRO_UNION)
                        && fieldNames(outer).equals(fieldNames(inner)));
    }

    private static List<String> fieldNames(Schema struct) {
        return struct.fields().stream().map(Field::name).toList();
    }
}
