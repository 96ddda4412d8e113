package io.weir.store.internal.file.parquet;

import io.weir.store.data.Column;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes up schemas and rows, with the skews that steer a writer to each of its encodings. */
final class RandomRows {
    static final List<Field> SCALARS = Field.parseAll("""
            bool BOOLEAN, tiny TINYINT, small SMALLINT, i INT, big BIGINT, f FLOAT, d DOUBLE, d9 DECIMAL(9, 2),
            d18 DECIMAL(18, 4), d19 DECIMAL(19, 0), d26 DECIMAL(26, 3), d38 DECIMAL(38, 10), ch CHAR(5), s STRING,
            bin BINARY(6), b BYTES, day DATE, t TIME(3), ts0 TIMESTAMP(0), ts3 TIMESTAMP(3), ts6 TIMESTAMP(6),
            ts9 TIMESTAMP(9), tz3 TIMESTAMP_LTZ(3), tz6 TIMESTAMP_LTZ(6), tz7 TIMESTAMP_LTZ(7)""");

    private static final double[] ODD_DOUBLES = {
        Double.NaN, -0.0, 0.0, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.MIN_VALUE
    };
    private static final int[] CHARACTERS = {'a', 'b', 'z', 0, 0x7F, 0xE9, 0x7FF, 0xD7FF, 0xFFFD, 0x1F600, 0x10FFFF};

    private final Random random;
    private int nextId;

    RandomRows(long seed) {
        random = new Random(seed * 0x9E3779B97F4A7C15L);
    }

    Random random() {
        return random;
    }

    /** Every scalar type, and then some nested ones. */
    List<Field> allTypes() {
        List<Field> fields = new ArrayList<>();
        SCALARS.forEach(field -> fields.add(new Field(nextId++, field.name(), maybeNotNull(field.type()))));
        for (int i = 0; i < 4; i++) {
            fields.add(new Field(nextId++, "nested" + i, nested(2)));
        }
        return fields;
    }

    List<Field> fields(int depth) {
        return IntStream.range(0, random.nextInt(1, 5))
                .mapToObj(i -> new Field(nextId++, "f" + i, type(depth)))
                .toList();
    }

    private DataType type(int depth) {
        return depth > 0 && random.nextBoolean() ? nested(depth - 1) : scalar();
    }

    private DataType scalar() {
        return maybeNotNull(SCALARS.get(random.nextInt(SCALARS.size())).type());
    }

    private DataType nested(int depth) {
        return maybeNotNull(
                switch (random.nextInt(3)) {
                    case 0 -> DataType.array(type(depth));
                    case 1 -> DataType.map(scalar(), type(depth));
                    default -> DataType.row(fields(depth));
                });
    }

    private DataType maybeNotNull(DataType type) {
        return type.withNullable(random.nextInt(4) > 0);
    }

    Column[] columns(List<Field> fields, int rows) {
        Column[] columns = Column.of(fields);
        for (Column column : columns) {
            Supplier<Object> values = values(column.type(), rows);
            IntStream.range(0, rows).forEach(row -> column.appendObject(values.get()));
        }
        return columns;
    }

    private Supplier<Object> values(DataType type, int rows) {
        double nulls = type.nullable() ? new double[] {0, 0, 0.01, 0.3, 0.3, 0.999, 1}[random.nextInt(7)] : 0;
        Supplier<Object> values = type.isNested() ? nestedValues(type, rows) : scalars(type, rows);
        return () -> random.nextDouble() < nulls ? null : values.get();
    }

    private Supplier<Object> nestedValues(DataType type, int rows) {
        List<Supplier<Object>> members = new ArrayList<>();
        for (Field field : type.fields()) {
            boolean isKey = type.kind() == DataType.Kind.MAP && members.isEmpty();
            members.add(values(isKey ? field.type().notNull() : field.type(), rows));
        }
        return switch (type.kind()) {
            case ARRAY ->
                () -> Stream.generate(members.get(0)).limit(random.nextInt(4)).toList();
            case ROW -> () -> members.stream().map(Supplier::get).toList();
            default ->
                () -> {
                    Map<Object, Object> map = new LinkedHashMap<>();
                    for (int i = random.nextInt(4); i > 0; i--) {
                        map.put(members.get(0).get(), members.get(1).get());
                    }
                    return map;
                };
        };
    }

    /** Few values, runs of them, many, or few at first and many later. */
    private Supplier<Object> scalars(DataType type, int rows) {
        int bits = random.nextBoolean() ? Long.SIZE : random.nextInt(1, Long.SIZE);
        List<Object> few = Stream.generate(() -> scalar(type, bits))
                .limit(1L << random.nextInt(8))
                .toList();
        int shape = random.nextInt(5);
        int[] calls = {0};
        return () -> {
            int call = calls[0]++;
            if (shape == 0 || (shape == 1 && call < rows / 3)) {
                return few.get(random.nextInt(few.size()));
            }
            return shape == 2 ? few.get(call / 45 % few.size()) : scalar(type, bits);
        };
    }

    Object scalar(DataType type, int bits) {
        long number = random.nextLong() >> (Long.SIZE - bits);
        double real = bits % 3 == 0 ? ODD_DOUBLES[random.nextInt(ODD_DOUBLES.length)] : number / 8.0;
        return switch (type.kind()) {
            case BOOLEAN -> number < 0;
            case TINYINT -> (byte) number;
            case SMALLINT -> (short) number;
            case INT -> (int) number;
            case FLOAT -> (float) real;
            case DOUBLE -> real;
            case DECIMAL -> decimal(type, number);
            case CHAR, VARCHAR -> text(random.nextInt(Math.min(type.precision(), bits / 3) + 1));
            case BINARY, VARBINARY -> bytes(random.nextInt(Math.min(type.precision(), bits / 3) + 1));
            case DATE -> LocalDate.ofEpochDay(number % 700_000);
            case TIME -> LocalTime.ofNanoOfDay(Math.floorMod(number, 86_400_000) * 1_000_000L);
            case TIMESTAMP -> LocalDateTime.ofInstant(instant(type, number), ZoneOffset.UTC);
            case TIMESTAMP_LTZ -> instant(type, number);
            default -> number;
        };
    }

    private BigDecimal decimal(DataType type, long number) {
        BigInteger cube = BigInteger.valueOf(number).pow(3);
        return new BigDecimal(cube.remainder(BigInteger.TEN.pow(type.precision())), type.scale());
    }

    private Instant instant(DataType type, long number) {
        int nanos = random.nextInt(1_000_000_000);
        int unit = (int) Math.pow(10, 9 - type.precision());
        return Instant.ofEpochSecond(number % 60_000_000_000L, nanos - nanos % unit);
    }

    String text(int length) {
        StringBuilder text = new StringBuilder();
        random.ints(length, 0, CHARACTERS.length).forEach(i -> text.appendCodePoint(CHARACTERS[i]));
        return text.toString();
    }

    byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
