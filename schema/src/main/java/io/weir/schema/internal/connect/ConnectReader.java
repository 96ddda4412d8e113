package io.weir.schema.internal.connect;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Reads what a converter or a transform has made of a record. One thread only. */
public final class ConnectReader {
    private final Tape tape;
    private final Limits limits;
    private final ConnectShapes shapes = new ConnectShapes();

    public ConnectReader(Tape tape, Limits limits) {
        this.tape = tape;
        this.limits = limits;
    }

    /** Adds one value, and returns its shape. */
    public Shape read(@Nullable Schema schema, @Nullable Object value) {
        Shape shape = shapes.of(value instanceof Struct struct ? struct.schema() : schema);
        int before = tape.copiedBytes();
        add(value, shape);
        if (tape.copiedBytes() - before > limits.recordBytes()) {
            throw limits.tooLarge();
        }
        return shape;
    }

    /** The remaining bytes of a buffer, which is left as it is. */
    public static byte[] remaining(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    private void add(@Nullable Object value, Shape shape) {
        if (value == null) {
            tape.addNull();
        } else if (value instanceof String text) {
            tape.copy(Token.TEXT, text);
        } else if (value instanceof Number number) {
            addNumber(number);
        } else if (value instanceof Boolean flag) {
            tape.addBoolean(flag);
        } else if (value instanceof Struct struct) {
            addStruct(struct, shape);
        } else if (value instanceof byte[] bytes) {
            tape.copy(Token.BYTES, bytes, 0, bytes.length);
        } else if (value instanceof ByteBuffer buffer) {
            add(remaining(buffer), shape);
        } else if (value instanceof Date date) {
            addDate(date, shape);
        } else if (value instanceof Map<?, ?> map) {
            addMap(map, shape);
        } else if (value instanceof Collection<?> elements) {
            int array = tape.beginArray();
            elements.forEach(element -> add(element, shape.element()));
            tape.end(array);
        } else {
            throw unknown(value);
        }
    }

    private void addNumber(Number number) {
        if (number instanceof Long || number instanceof Integer || number instanceof Short || number instanceof Byte) {
            tape.addLong(number.longValue());
        } else if (number instanceof Double) {
            tape.addDouble(number.doubleValue());
        } else if (number instanceof Float) {
            tape.addFloat(number.floatValue());
        } else if (number instanceof BigDecimal) {
            tape.copy(Token.DECIMAL, number.toString());
        } else if (number instanceof BigInteger big) {
            if (big.bitLength() < Long.SIZE) {
                tape.addLong(big.longValue());
            } else {
                tape.copy(Token.NUMBER, big.toString());
            }
        } else {
            throw unknown(number);
        }
    }

    @SuppressWarnings("JavaUtilDate") // Connect's logical types are of this class.
    private void addDate(Date date, Shape shape) {
        switch (shape.kind()) {
            case DATE -> tape.addLong(Math.floorDiv(date.getTime(), TimeUnit.DAYS.toMillis(1)));
            case TIME, TIMESTAMP -> tape.addLong(date.getTime());
            default ->
                tape.copy(Token.TEXT, Instant.ofEpochMilli(date.getTime()).toString());
        }
    }

    private void addStruct(Struct struct, Shape shape) {
        int object = tape.beginObject();
        for (Field field : struct.schema().fields()) {
            // Struct.get would answer a null with the field's default.
            addMember(field.name(), struct.getWithoutDefault(field.name()), shape);
        }
        tape.end(object);
    }

    private void addMap(Map<?, ?> map, Shape shape) {
        boolean named = true;
        for (Object key : map.keySet()) {
            named &= key instanceof String;
        }
        int node = named ? tape.beginObject() : tape.beginMap();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (named) {
                addMember((String) entry.getKey(), entry.getValue(), shape);
            } else {
                add(entry.getKey(), shape.key());
                add(entry.getValue(), shape.mapped());
            }
        }
        tape.end(node);
    }

    private void addMember(String name, @Nullable Object value, Shape parent) {
        try {
            tape.name(name);
            add(value, parent.member(name));
        } catch (BadRecordException e) {
            throw parent.kind() == Shape.Kind.MAP ? e : e.within(name);
        }
    }

    private static BadRecordException unknown(Object value) {
        return new BadRecordException(
                "A %s is not one of Connect's types.".formatted(value.getClass().getName()));
    }
}
