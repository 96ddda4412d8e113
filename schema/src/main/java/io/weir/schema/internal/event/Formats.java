package io.weir.schema.internal.event;

import io.weir.schema.internal.column.JsonText;
import io.weir.schema.internal.connect.ConnectReader;
import io.weir.schema.internal.json.JsonReader;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Puts a record's value, key and headers on a tape, whichever converter they came through. One thread only. */
final class Formats {
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]*");
    private static final Set<String> WRAPPER = new HashSet<>(List.of("schema", "payload"));

    private final Tape tape;
    private final Limits limits;
    private final @Nullable BinaryFormat binary;
    private final JsonReader values;
    private final JsonReader keys;
    private final ConnectReader connect;

    Formats(Tape tape, Limits limits, @Nullable BinaryFormat binary) {
        this.tape = tape;
        this.limits = limits;
        this.binary = binary;
        this.values = new JsonReader(tape, limits);
        this.keys = new JsonReader(tape, limits);
        this.connect = new ConnectReader(tape, limits);
    }

    /** Adds the record's value, which may be a null, and returns its shape. */
    Shape value(SinkRecord record) {
        byte[] bytes = record.value() instanceof String text ? utf8(text) : asBytes(record.value());
        if (bytes == null) {
            return connectData(values, record.topic(), record.valueSchema(), record.value());
        }
        if (bytes.length == 0) {
            tape.addNull();
            return Shape.ANY;
        }
        Shape shape = binary(record, bytes, false);
        return shape != null ? shape : values.read(record.topic(), bytes);
    }

    Value key(SinkRecord record) {
        int node = tape.size();
        byte[] bytes = asBytes(record.key());
        try {
            Shape shape = bytes == null ? null : binary(record, bytes, true);
            return new Value(node, shape != null ? shape : keyLike(record.topic(), record.keySchema(), record.key()));
        } catch (BadRecordException e) {
            tape.rewind(node);
            throw new BadRecordException(e.field(), "In the record's key: " + e.reason());
        }
    }

    /** A header that holds a key. Absent unless it is an object. */
    Value header(SinkRecord record, String name) {
        Header header = record.headers().lastWithName(name);
        if (header == null) {
            return Value.ABSENT;
        }
        int node = tape.size();
        // A header converter guesses a schema from the text, which says less than the key's own schema.
        Shape shape =
                keyLike(record.topic(), header.value() instanceof String ? header.schema() : null, header.value());
        return tape.is(node, Token.OBJECT) ? new Value(node, shape) : Value.ABSENT;
    }

    /** Unlike a value, a key is often bare text. */
    private Shape keyLike(String topic, @Nullable Schema schema, @Nullable Object key) {
        byte[] bytes = asBytes(key);
        boolean bare = bytes != null;
        if (key instanceof String text && schema != null && text.startsWith("{")) {
            bytes = utf8(text);
        }
        if (bytes == null) {
            return connectData(keys, topic, schema, key);
        }
        int node = tape.size();
        if (looksLikeJson(bytes)
                || (bare
                        && INTEGER.matcher(new String(bytes, StandardCharsets.UTF_8))
                                .matches())) {
            try {
                return keys.read(topic, bytes);
            } catch (BadRecordException notJson) {
                tape.rewind(node);
            }
        }
        tape.source(bytes);
        tape.addText(0, bytes.length);
        return Shape.ANY;
    }

    private static boolean looksLikeJson(byte[] bytes) {
        return bytes.length > 0 && (bytes[0] == '{' || bytes[0] == '[' || bytes[0] == '"');
    }

    /** Null if the bytes are not in the binary format. */
    private @Nullable Shape binary(SinkRecord record, byte[] bytes, boolean key) {
        if (bytes.length > limits.recordBytes()) {
            throw limits.tooLarge();
        }
        if (binary != null && binary.accepts(bytes, record.headers(), key)) {
            tape.source(bytes);
            return binary.read(record.originalTopic(), bytes, record.headers(), key, tape);
        }
        if (bytes.length > 0 && (bytes[0] == 0 || bytes[0] == 1)) {
            throw new BadRecordException("The bytes are neither JSON nor text. For Avro, set weir.schema.registry.url;"
                    + " for another format, set its converter.");
        }
        return null;
    }

    /** With {@code schemas.enable=false}, JsonConverter passes a wrapper on as an ordinary map. */
    private Shape connectData(JsonReader json, String topic, @Nullable Schema schema, @Nullable Object data) {
        if (schema == null && data instanceof Map<?, ?> map && WRAPPER.equals(map.keySet())) {
            Tape wrapper = new Tape(limits.forSchemas());
            Shape shape = new ConnectReader(wrapper, limits).read(null, data);
            return json.read(topic, utf8(JsonText.of(wrapper, 0, shape, limits)));
        }
        return connect.read(schema, data);
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static byte @Nullable [] asBytes(@Nullable Object data) {
        if (data instanceof ByteBuffer buffer) {
            return ConnectReader.remaining(buffer);
        }
        return data instanceof byte[] bytes ? bytes : null;
    }
}
