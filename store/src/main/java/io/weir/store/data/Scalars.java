package io.weir.store.data;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;

/** Converts between Java objects and what leaf columns hold. Throws rather than round or wrap. */
final class Scalars {
    private static final int WIDE_DECIMAL_BYTES = 16;
    private static final int WIDE_TIMESTAMP_BYTES = 12;
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int NANOS_PER_SECOND = 1_000_000_000;
    private static final int[] NANOS_PER_DIGIT = {
        1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
    };

    private Scalars() {}

    static Object fromLong(DataType type, long value) {
        return switch (type.kind()) {
            case BOOLEAN -> value != 0;
            case TINYINT -> (byte) value;
            case SMALLINT -> (short) value;
            case INT -> (int) value;
            case FLOAT -> Float.intBitsToFloat((int) value);
            case DOUBLE -> Double.longBitsToDouble(value);
            case DECIMAL -> BigDecimal.valueOf(value, type.scale());
            case DATE -> LocalDate.ofEpochDay(value);
            case TIME -> LocalTime.ofNanoOfDay(value * NANOS_PER_MILLI);
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                int perSecond = unitsPerSecond(type);
                long nanos = (long) Math.floorMod(value, perSecond) * (NANOS_PER_SECOND / perSecond);
                yield timestamp(type, Instant.ofEpochSecond(Math.floorDiv(value, perSecond), nanos));
            }
            default -> value;
        };
    }

    static long toLong(DataType type, Object value) {
        return switch (type.kind()) {
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case TINYINT -> integer(value, Byte.SIZE);
            case SMALLINT -> integer(value, Short.SIZE);
            case INT -> integer(value, Integer.SIZE);
            case FLOAT -> Float.floatToIntBits((Float) value);
            case DOUBLE ->
                Double.doubleToLongBits(value instanceof Float single ? single.doubleValue() : (Double) value);
            case DECIMAL -> unscaled(type, value).longValueExact();
            case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
            case TIME -> {
                LocalTime time = (LocalTime) value;
                require(time.getNano() % NANOS_PER_DIGIT[Math.min(3, type.precision())] == 0);
                yield time.toNanoOfDay() / NANOS_PER_MILLI;
            }
            case TIMESTAMP, TIMESTAMP_LTZ -> epochUnits(instant(type, value), unitsPerSecond(type));
            default -> integer(value, Long.SIZE);
        };
    }

    static Object fromBytes(DataType type, byte[] bytes, int start, int length) {
        return switch (type.kind()) {
            case CHAR, VARCHAR -> new String(bytes, start, length, StandardCharsets.UTF_8);
            case DECIMAL -> new BigDecimal(new BigInteger(bytes, start, length), type.scale());
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                ByteBuffer buffer = ByteBuffer.wrap(bytes, start, length);
                yield timestamp(type, Instant.ofEpochMilli(buffer.getLong()).plusNanos(buffer.getInt()));
            }
            default -> Arrays.copyOfRange(bytes, start, start + length);
        };
    }

    static byte[] toBytes(DataType type, Object value) {
        return switch (type.kind()) {
            case CHAR, VARCHAR -> utf8(type, (String) value);
            case DECIMAL -> signExtended(unscaled(type, value));
            case TIMESTAMP, TIMESTAMP_LTZ -> {
                Instant instant = instant(type, value);
                yield ByteBuffer.allocate(WIDE_TIMESTAMP_BYTES)
                        .putLong(instant.toEpochMilli())
                        .putInt(instant.getNano() % NANOS_PER_MILLI)
                        .array();
            }
            default -> {
                byte[] bytes = (byte[]) value;
                require(bytes.length <= type.precision());
                yield bytes;
            }
        };
    }

    private static byte[] utf8(DataType type, String text) {
        require(text.length() <= type.precision() || text.codePointCount(0, text.length()) <= type.precision());
        for (int i = 0; i < text.length(); i++) {
            // The encoder would turn half of a surrogate pair into a question mark.
            if (Character.isSurrogate(text.charAt(i))) {
                require(Character.isSupplementaryCodePoint(text.codePointAt(i++)));
            }
        }
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private static long integer(Object value, int bits) {
        require(value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte);
        long number = ((Number) value).longValue();
        long sign = number >> (bits - 1);
        require(sign == 0 || sign == -1);
        return number;
    }

    private static BigInteger unscaled(DataType type, Object value) {
        BigDecimal decimal = (BigDecimal) value;
        if (decimal.signum() == 0) {
            return BigInteger.ZERO;
        }
        // Checked before rescaling, which takes time and memory in proportion to the exponent.
        long integerDigits = (long) decimal.precision() - decimal.scale();
        require(integerDigits <= type.precision() - type.scale() && integerDigits > -type.scale());
        return decimal.setScale(type.scale(), RoundingMode.UNNECESSARY).unscaledValue();
    }

    private static byte[] signExtended(BigInteger value) {
        byte[] shortest = value.toByteArray();
        byte[] wide = new byte[WIDE_DECIMAL_BYTES];
        Arrays.fill(wide, (byte) (shortest[0] >> 7));
        System.arraycopy(shortest, 0, wide, wide.length - shortest.length, shortest.length);
        return wide;
    }

    private static int unitsPerSecond(DataType type) {
        return type.precision() <= 3 ? 1_000 : 1_000_000;
    }

    private static long epochUnits(Instant instant, int perSecond) {
        long fraction = instant.getNano() / (NANOS_PER_SECOND / perSecond);
        // Borrowing a second keeps the product in range for the earliest representable instants.
        int borrow = instant.getEpochSecond() < 0 ? 1 : 0;
        long whole = Math.multiplyExact(instant.getEpochSecond() + borrow, perSecond);
        return Math.addExact(whole, fraction - (long) borrow * perSecond);
    }

    private static Object timestamp(DataType type, Instant instant) {
        return type.kind() == DataType.Kind.TIMESTAMP ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : instant;
    }

    private static Instant instant(DataType type, Object value) {
        Instant instant = type.kind() == DataType.Kind.TIMESTAMP
                ? ((LocalDateTime) value).toInstant(ZoneOffset.UTC)
                : (Instant) value;
        require(instant.getNano() % NANOS_PER_DIGIT[type.precision()] == 0);
        return instant;
    }

    private static void require(boolean exact) {
        if (!exact) {
            throw new ArithmeticException("Out of range, too precise, or malformed.");
        }
    }
}
