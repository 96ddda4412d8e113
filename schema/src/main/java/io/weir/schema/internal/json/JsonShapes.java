package io.weir.schema.internal.json;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.LogicalTypes;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a schema as {@code JsonConverter} writes it. */
final class JsonShapes {
    private static final Map<String, Shape> PRIMITIVES = Map.of(
            "boolean", Shape.BOOLEAN,
            "int8", Shape.INT8,
            "int16", Shape.INT16,
            "int32", Shape.INT32,
            "int64", Shape.INT64,
            "float", Shape.FLOAT32,
            "double", Shape.FLOAT64,
            "string", Shape.STRING,
            "bytes", Shape.BYTES);

    /** The member without which a nested type is something else's schema, such as a JSON Schema. */
    private static final Map<String, String> NESTED = Map.of("struct", "fields", "array", "items", "map", "keys");

    private final Tape tape;
    private final JsonParser parser;

    JsonShapes(Limits limits) {
        tape = new Tape(limits.forSchemas());
        parser = new JsonParser(tape);
    }

    /** The shape that this JSON describes, or null if it is not a Connect schema. */
    @Nullable
    Shape parse(byte[] json) {
        tape.clear();
        int root = parser.parse(json, 0, json.length);
        if (tape.isNull(root)) {
            return Shape.ANY;
        }
        String type = text(root, "type");
        boolean known = PRIMITIVES.containsKey(type)
                || (NESTED.containsKey(type) && tape.member(root, NESTED.get(type)) != Tape.NONE);
        return known ? shape(root) : null;
    }

    private Shape shape(int schema) {
        String type = text(schema, "type");
        String name = text(schema, "name");
        Shape base = switch (type) {
            case "struct" -> Shape.struct(name, members(tape.member(schema, "fields")));
            case "array" -> Shape.array(shape(tape.member(schema, "items")));
            case "map" -> Shape.map(shape(tape.member(schema, "keys")), shape(tape.member(schema, "values")));
            default -> PRIMITIVES.get(type);
        };
        if (base == null) {
            throw malformed();
        }
        return LogicalTypes.apply(base, name, parameters(tape.member(schema, "parameters")));
    }

    private List<Shape.Member> members(int fields) {
        if (!tape.is(fields, Token.ARRAY)) {
            throw malformed();
        }
        List<Shape.Member> members = new ArrayList<>();
        for (int field = fields + 1; field < tape.next(fields); field = tape.next(field)) {
            members.add(new Shape.Member(text(field, "field"), shape(field)));
        }
        return members;
    }

    private Map<String, String> parameters(int object) {
        Map<String, String> parameters = new HashMap<>();
        if (tape.is(object, Token.OBJECT)) {
            for (int member = object + 1; member < tape.next(object); member = tape.next(member)) {
                parameters.put(tape.nameOf(member), tape.text(member));
            }
        }
        return parameters;
    }

    private String text(int object, String name) {
        return tape.text(tape.member(object, name));
    }

    private static BadRecordException malformed() {
        return new BadRecordException("schema", "This is not a schema as JsonConverter writes it.");
    }
}
