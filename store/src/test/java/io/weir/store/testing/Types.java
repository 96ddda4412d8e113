package io.weir.store.testing;

import static io.weir.store.testing.Values.child;
import static io.weir.store.testing.Values.oneOf;

import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Random types. */
public final class Types {
    /** Every scalar kind, on both sides of each precision at which a layout changes. */
    public static final List<DataType> SCALARS = Stream.of(
                    "BOOLEAN",
                    "TINYINT",
                    "SMALLINT",
                    "INT",
                    "BIGINT",
                    "FLOAT",
                    "DOUBLE",
                    "DECIMAL(9, 2)",
                    "DECIMAL(10, 0)",
                    "DECIMAL(18, 6)",
                    "DECIMAL(19, 3)",
                    "DECIMAL(38, 10)",
                    "CHAR(5)",
                    "VARCHAR(12)",
                    "STRING",
                    "BINARY(4)",
                    "VARBINARY(12)",
                    "BYTES",
                    "DATE",
                    "TIME(0)",
                    "TIME(3)",
                    "TIMESTAMP(0)",
                    "TIMESTAMP(3)",
                    "TIMESTAMP(4)",
                    "TIMESTAMP(6)",
                    "TIMESTAMP(9)",
                    "TIMESTAMP_LTZ(3)",
                    "TIMESTAMP_LTZ(6)",
                    "TIMESTAMP_LTZ(7)")
            .map(DataType::parse)
            .toList();

    private Types() {}

    public static DataType random(Random random, int depth) {
        DataType type = switch (depth == 0 ? -1 : random.nextInt(8)) {
            case 0 -> DataType.array(random(random, depth - 1));
            case 1 ->
                DataType.map(
                        oneOf(random, DataType.STRING, DataType.INT, DataType.DATE)
                                .notNull(),
                        random(random, depth - 1));
            case 2 -> DataType.row(fields("m", random.nextInt(1, 4), random, depth - 1));
            default -> oneOf(random, SCALARS);
        };
        return type.withNullable(random.nextInt(5) > 0);
    }

    public static List<Field> fields(String prefix, int count, Random random, int depth) {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            fields.add(Field.of(prefix + i, random(random, depth)));
        }
        return fields;
    }

    /** A type that holds all values of the given one; the same if there is no other. */
    public static DataType wider(DataType type, Random random) {
        DataType wider = switch (type.kind()) {
            case TINYINT -> oneOf(random, DataType.SMALLINT, DataType.BIGINT);
            case SMALLINT -> DataType.INT;
            case INT -> DataType.BIGINT;
            case FLOAT -> DataType.DOUBLE;
            case DECIMAL -> type.precision() > 28 ? type : DataType.decimal(type.precision() + 10, type.scale() + 2);
            case VARCHAR -> DataType.STRING;
            case VARBINARY -> DataType.BYTES;
            case TIMESTAMP -> DataType.timestamp(Math.min(9, type.precision() + 3));
            case TIMESTAMP_LTZ -> DataType.timestampLtz(Math.min(9, type.precision() + 3));
            case ARRAY -> DataType.array(wider(child(type, 0), random));
            case MAP -> DataType.map(child(type, 0), wider(child(type, 1), random));
            case ROW -> DataType.row(wider(type.fields(), List.of(), random));
            default -> type;
        };
        return wider.withNullable(type.nullable());
    }

    /** Widens some of the fields that are not {@code fixed}, and may add one. */
    public static List<Field> wider(List<Field> fields, List<String> fixed, Random random) {
        List<Field> wider = new ArrayList<>();
        for (Field field : fields) {
            boolean stays = fixed.contains(field.name()) || random.nextBoolean();
            wider.add(Field.of(field.name(), stays ? field.type() : wider(field.type(), random)));
        }
        if (random.nextBoolean()) {
            wider.add(Field.of("added" + fields.size(), random(random, 1).withNullable(true)));
        }
        return wider;
    }
}
