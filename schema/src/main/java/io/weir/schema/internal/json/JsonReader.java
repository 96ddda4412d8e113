package io.weir.schema.internal.json;

import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON with or without {@code JsonConverter}'s wrapper of {@code schema} and {@code payload}. A schema is parsed
 * once; when a topic repeats it, as topics mostly do, it costs one comparison of bytes. One thread only.
 */
public final class JsonReader {
    private static final byte[] SCHEMA = "\"schema\"".getBytes(StandardCharsets.UTF_8);
    private static final byte[] PAYLOAD = "\"payload\"".getBytes(StandardCharsets.UTF_8);
    private static final int CACHED_BYTES = 8 << 20;
    private static final int ENTRY_BYTES = 256;

    /** All of a record up to its payload. */
    private static final class Prefix {
        final byte[] bytes;
        final Shape shape;

        Prefix(byte[] bytes, Shape shape) {
            this.bytes = bytes;
            this.shape = shape;
        }

        boolean begins(byte[] json) {
            return json.length > bytes.length && Arrays.equals(bytes, 0, bytes.length, json, 0, bytes.length);
        }
    }

    private final Tape tape;
    private final JsonParser parser;
    private final JsonShapes shapes;
    private final Map<String, Prefix> lastByTopic = new HashMap<>();
    private final Map<ByteBuffer, Shape> bySchemaText = new HashMap<>();
    private long cachedBytes;

    public JsonReader(Tape tape, Limits limits) {
        this.tape = tape;
        this.parser = new JsonParser(tape);
        this.shapes = new JsonShapes(limits);
    }

    /** Adds one value, without its wrapper, and returns its shape. */
    public Shape read(String topic, byte[] json) {
        int root = tape.size();
        Prefix last = lastByTopic.get(topic);
        if (last != null && last.begins(json)) {
            parser.open(json, 0, json.length);
            parser.seek(last.bytes.length);
            parser.value();
            if (parser.accept('}') && parser.atEnd()) {
                return last.shape;
            }
            tape.rewind(root);
        }
        Shape shape = unwrap(topic, json);
        if (shape != null) {
            return shape;
        }
        parser.parse(json, 0, json.length);
        return Shape.ANY;
    }

    /** Null, with nothing added, unless the record is exactly a schema and a payload. */
    private @Nullable Shape unwrap(String topic, byte[] json) {
        parser.open(json, 0, json.length);
        if (!parser.accept('{')) {
            return null;
        }
        boolean schemaFirst = parser.acceptName(SCHEMA);
        if (!schemaFirst && !parser.acceptName(PAYLOAD)) {
            return null;
        }
        int firstStart = parser.position();
        parser.skipValue();
        int firstEnd = parser.position();
        if (!parser.accept(',') || !parser.acceptName(schemaFirst ? PAYLOAD : SCHEMA)) {
            return null;
        }
        int secondStart = parser.position();
        parser.skipValue();
        int secondEnd = parser.position();
        if (!parser.accept('}') || !parser.atEnd()) {
            return null;
        }
        if (!schemaFirst) {
            return payload(shapeOf(json, secondStart, secondEnd), json, firstStart, firstEnd);
        }
        Shape shape = shapeOf(json, firstStart, firstEnd);
        if (shape != null) {
            reserve(secondStart);
            lastByTopic.put(topic, new Prefix(Arrays.copyOf(json, secondStart), shape));
        }
        return payload(shape, json, secondStart, secondEnd);
    }

    private @Nullable Shape payload(@Nullable Shape shape, byte[] json, int from, int to) {
        if (shape != null) {
            parser.parse(json, from, to);
        }
        return shape;
    }

    private @Nullable Shape shapeOf(byte[] json, int from, int to) {
        Shape shape = bySchemaText.get(ByteBuffer.wrap(json, from, to - from));
        if (shape == null) {
            byte[] text = Arrays.copyOfRange(json, from, to);
            shape = shapes.parse(text);
            if (shape != null) {
                reserve(text.length);
                bySchemaText.put(ByteBuffer.wrap(text), shape);
            }
        }
        return shape;
    }

    private void reserve(int bytes) {
        cachedBytes += (long) bytes + ENTRY_BYTES;
        if (cachedBytes > CACHED_BYTES) {
            lastByTopic.clear();
            bySchemaText.clear();
            cachedBytes = bytes;
        }
    }
}
