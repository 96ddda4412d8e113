package io.weir.store.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Makes, orders and widens plain values. Random ones lean towards the edges of their type. */
public final class Values {
    private static final double[] ODD_DOUBLES = {
        0.0, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, -Double.MAX_VALUE
    };
    /** UTF-8 and UTF-16 put the last three in different orders. */
    private static final int[] CODE_POINTS = {0, 'a', 'b', 'z', ' ', 0x7F, 0xE9, 0x4E2D, 0xFFFD, 0x1F600, 0x10FFFF};

    private static final String LONG_PREFIX = "https://shop.example/item/";
    private static final long YEAR_1 = -62_135_596_800L;
    private static final long YEAR_10000 = 253_402_300_800L;

    private Values() {}

    @SafeVarargs
    public static <T> T oneOf(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    public static <T> T oneOf(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public static Object random(DataType type, Random random) {
        if (type.nullable() && random.nextInt(6) == 0) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN -> random.nextBoolean();
            case TINYINT -> (byte) integer(random, Byte.SIZE);
            case SMALLINT -> (short) integer(random, Short.SIZE);
            case INT -> (int) integer(random, Integer.SIZE);
            case BIGINT -> integer(random, Long.SIZE);
            case FLOAT -> (float) real(random);
            case DOUBLE -> real(random);
            case DECIMAL -> decimal(type, random);
            case CHAR, VARCHAR -> text(type.precision(), random);
            case BINARY, VARBINARY -> binary(type.precision(), random);
            case DATE -> LocalDate.ofInstant(instant(0, random), ZoneOffset.UTC);
            case TIME -> LocalTime.ofInstant(instant(Math.min(3, type.precision()), random), ZoneOffset.UTC);
            case TIMESTAMP -> LocalDateTime.ofInstant(instant(type.precision(), random), ZoneOffset.UTC);
            case TIMESTAMP_LTZ -> instant(type.precision(), random);
            case ARRAY -> array(type, random);
            case MAP -> map(type, random);
            case ROW ->
                type.fields().stream()
                        .map(member -> random(member.type(), random))
                        .toList();
        };
    }

    private static long integer(Random random, int bits) {
        long min = -1L << (bits - 1);
        return switch (random.nextInt(8)) {
            case 0 -> oneOf(random, min, min + 1, -1L, 0L, ~min);
            case 1, 2, 3 -> random.nextInt(-100, 100);
            default -> random.nextLong() >> random.nextInt(Long.SIZE - bits, Long.SIZE - bits / 2);
        };
    }

    private static double real(Random random) {
        return random.nextInt(8) == 0 ? ODD_DOUBLES[random.nextInt(ODD_DOUBLES.length)] : random.nextGaussian() * 1000;
    }

    private static BigDecimal decimal(DataType type, Random random) {
        BigInteger limit = BigInteger.TEN.pow(type.precision());
        BigInteger unscaled = random.nextInt(10) == 0
                ? limit.subtract(BigInteger.ONE)
                : new BigInteger(random.nextInt(limit.bitLength() + 1), random).mod(limit);
        return new BigDecimal(random.nextBoolean() ? unscaled : unscaled.negate(), type.scale());
    }

    private static String text(int maxLength, Random random) {
        StringBuilder text = new StringBuilder(random.nextInt(3) == 0 ? LONG_PREFIX : "");
        for (int i = length(random); i > 0; i--) {
            text.appendCodePoint(CODE_POINTS[random.nextInt(CODE_POINTS.length)]);
        }
        int kept = Math.min(maxLength, text.codePointCount(0, text.length()));
        return text.substring(0, text.offsetByCodePoints(0, kept));
    }

    private static Binary binary(int maxLength, Random random) {
        byte[] bytes = new byte[Math.min(maxLength, length(random))];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = oneOf(random, 0, 0, 1, 0x7F, 0x80, 0xFF, 0xFF).byteValue();
        }
        return Binary.of(bytes);
    }

    /** Mostly around the 7 and 16 bytes at which rows and statistics change their layout. */
    private static int length(Random random) {
        return random.nextInt(random.nextInt(50) == 0 ? 200 : 20);
    }

    private static Instant instant(int precision, Random random) {
        long seconds = switch (random.nextInt(4)) {
            case 0 -> random.nextLong(-2, 2);
            case 1 -> random.nextLong(YEAR_1, YEAR_10000);
            default -> random.nextLong(-2_000_000_000L, 2_000_000_000L);
        };
        int unit = BigInteger.TEN.pow(9 - precision).intValue();
        return Instant.ofEpochSecond(seconds, random.nextInt(1_000_000_000) / unit * unit);
    }

    private static List<Object> array(DataType type, Random random) {
        List<Object> elements = new ArrayList<>();
        for (int i = random.nextInt(4); i > 0; i--) {
            elements.add(random(child(type, 0), random));
        }
        return elements;
    }

    private static Map<Object, Object> map(DataType type, Random random) {
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = random.nextInt(4); i > 0; i--) {
            entries.put(random(child(type, 0).notNull(), random), random(child(type, 1), random));
        }
        return entries;
    }

    /** The order of keys: text by its UTF-8 bytes, all else as Java orders it. */
    @SuppressWarnings("unchecked")
    public static int compare(Object left, Object right) {
        if (left instanceof String text) {
            return Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) right).getBytes(UTF_8));
        }
        return ((Comparable<Object>) left).compareTo(right);
    }

    /** The same value in a wider type. Members that a ROW has gained are null. */
    public static Object widen(Object value, DataType to) {
        if (value == null) {
            return null;
        }
        return switch (to.kind()) {
            case SMALLINT -> ((Number) value).shortValue();
            case INT -> ((Number) value).intValue();
            case BIGINT -> ((Number) value).longValue();
            case DOUBLE -> ((Number) value).doubleValue();
            case DECIMAL -> ((BigDecimal) value).setScale(to.scale());
            case ARRAY ->
                ((List<?>) value)
                        .stream().map(element -> widen(element, child(to, 0))).toList();
            case MAP -> {
                Map<Object, Object> entries = new LinkedHashMap<>();
                ((Map<?, ?>) value).forEach((key, mapped) -> entries.put(key, widen(mapped, child(to, 1))));
                yield entries;
            }
            case ROW -> widen((List<?>) value, to.fields());
            default -> value;
        };
    }

    public static List<Object> widen(List<?> members, List<Field> to) {
        List<Object> widened = new ArrayList<>();
        for (int i = 0; i < to.size(); i++) {
            widened.add(i < members.size() ? widen(members.get(i), to.get(i).type()) : null);
        }
        return widened;
    }

    static DataType child(DataType type, int index) {
        return type.fields().get(index).type();
    }
}
