package io.weir.schema.internal.avro;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Converts between the Java objects that Connect uses for scalars, and the numbers and bytes that Avro stores. */
final class ConnectValues {
    private ConnectValues() {}

    static Object fromLong(Schema schema, long value) {
        requireFit(schema, value);
        if (schema.type() == Schema.Type.INT64) {
            return Timestamp.LOGICAL_NAME.equals(schema.name()) ? Timestamp.toLogical(schema, value) : value;
        }
        if (Date.LOGICAL_NAME.equals(schema.name())) {
            return Date.toLogical(schema, (int) value);
        }
        if (Time.LOGICAL_NAME.equals(schema.name())) {
            return Time.toLogical(schema, (int) value);
        }
        return switch (schema.type()) {
            case INT8 -> (Object) (byte) value;
            case INT16 -> (Object) (short) value;
            default -> (Object) (int) value;
        };
    }

    static long requireFit(Schema schema, long value) {
        boolean fits = switch (schema.type()) {
            case INT8 -> value == (byte) value;
            case INT16 -> value == (short) value;
            case INT32 -> value == (int) value;
            default -> true;
        };
        if (!fits) {
            throw new DataException("the number is out of range for " + schema.type());
        }
        return value;
    }

    static long toLong(Schema schema, Object value) {
        if (value instanceof java.util.Date date) {
            return switch (String.valueOf(schema.name())) {
                case Date.LOGICAL_NAME -> Date.fromLogical(schema, date);
                case Time.LOGICAL_NAME -> Time.fromLogical(schema, date);
                default -> Timestamp.fromLogical(schema, date);
            };
        }
        if (value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        throw wrongClass(schema, value);
    }

    static Object fromBytes(Schema schema, byte[] bytes) {
        if (!isDecimal(schema)) {
            return bytes;
        }
        if (bytes.length == 0) {
            throw new DataException("a decimal has no bytes");
        }
        return Decimal.toLogical(schema, bytes);
    }

    static byte[] toBytes(Schema schema, Object value) {
        if (value instanceof BigDecimal decimal && isDecimal(schema)) {
            try {
                return decimal.setScale(scale(schema)).unscaledValue().toByteArray();
            } catch (ArithmeticException e) {
                throw new DataException("the decimal has more than %s fraction digits".formatted(scale(schema)), e);
            }
        }
        if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return bytes;
        }
        return as(byte[].class, schema, value);
    }

    static <T> T as(Class<T> expected, Schema schema, Object value) {
        if (!expected.isInstance(value)) {
            throw wrongClass(schema, value);
        }
        return expected.cast(value);
    }

    static boolean isDecimal(Schema schema) {
        return schema.type() == Schema.Type.BYTES && Decimal.LOGICAL_NAME.equals(schema.name());
    }

    static int scale(Schema schema) {
        return number(schema, Decimal.SCALE_FIELD);
    }

    static int number(Schema schema, String parameter) {
        try {
            return Integer.parseInt(String.valueOf(parameter(schema, parameter)));
        } catch (NumberFormatException e) {
            throw new DataException("the schema's parameter %s is missing or not a number".formatted(parameter), e);
        }
    }

    static @Nullable String parameter(Schema schema, String name) {
        return schema.parameters() == null ? null : schema.parameters().get(name);
    }

    private static DataException wrongClass(Schema schema, Object value) {
        return new DataException(
                "a %s is no value for %s".formatted(value.getClass().getName(), schema.type()));
    }
}
