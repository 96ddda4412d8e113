package io.weir.schema.internal.evolve;

import io.weir.schema.internal.column.Numbers;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.store.data.DataType;
import io.weir.store.data.DataType.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Which scalar type a value calls for, and which types a column may become without a change to what it holds. */
final class Widening {
    private static final int MAX_PRECISION = 38;
    private static final DataType HUGE_INTEGER = DataType.decimal(MAX_PRECISION, 0);
    private static final DataType ANY_DECIMAL = DataType.decimal(MAX_PRECISION, 18);

    private Widening() {}

    /** The type for a scalar that has no schema. */
    static DataType infer(Tape tape, int node) {
        return switch (tape.token(node)) {
            case BOOLEAN -> DataType.BOOLEAN;
            case LONG -> DataType.BIGINT;
            case FLOAT, DOUBLE -> DataType.DOUBLE;
            case NUMBER -> Numbers.isSpeltAsInteger(tape, node) ? HUGE_INTEGER : DataType.DOUBLE;
            case DECIMAL -> ANY_DECIMAL;
            case BYTES -> DataType.BYTES;
            default -> DataType.STRING;
        };
    }

    /** The type for a new column in which one record has scalars of two inferred types. */
    static DataType mix(DataType a, DataType b) {
        if (a.equals(b)) {
            return a;
        }
        if (a.kind() == Kind.BIGINT && (b.kind() == Kind.DOUBLE || b.kind() == Kind.DECIMAL)) {
            return b;
        }
        return b.kind() == Kind.BIGINT && (a.kind() == Kind.DOUBLE || a.kind() == Kind.DECIMAL) ? a : DataType.STRING;
    }

    /** The narrowest type that holds every value of both; {@code have} if there is none. */
    static DataType common(DataType have, DataType want) {
        if (isInteger(have) && isInteger(want)) {
            return integerDigits(want) > integerDigits(have) ? want : have;
        }
        if (isExact(have) && isExact(want)) {
            return decimal(
                    have, Math.max(integerDigits(have), integerDigits(want)), Math.max(have.scale(), want.scale()));
        }
        if (have.kind() == Kind.FLOAT && want.kind() == Kind.DOUBLE) {
            return want;
        }
        // Paimon cannot read a TIME column whose precision has changed.
        return have.kind() == want.kind() && have.kind() != Kind.TIME && want.precision() > have.precision()
                ? want
                : have;
    }

    /** The types to try, narrowest first, for a column that cannot hold a value. */
    static List<DataType> candidates(DataType have, Tape tape, int node, Shape shape) {
        return switch (have.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> numbers(have, tape, node, shape);
            case FLOAT -> List.of(DataType.DOUBLE);
            case CHAR, VARCHAR -> List.of(DataType.STRING);
            case BINARY, VARBINARY -> List.of(DataType.BYTES);

            case TIMESTAMP -> finer(have, DataType.timestamp(3), DataType.timestamp(6), DataType.timestamp(9));
            case TIMESTAMP_LTZ ->
                finer(have, DataType.timestampLtz(3), DataType.timestampLtz(6), DataType.timestampLtz(9));
            default -> List.of();
        };
    }

    static boolean isInteger(DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> true;
            default -> false;
        };
    }

    private static List<DataType> numbers(DataType have, Tape tape, int node, Shape shape) {
        List<DataType> types = new ArrayList<>();
        DataType given = shape.type();
        DataType natural = given != null ? given : infer(tape, node);
        if (!isInteger(have)) {
            types.add(decimalFor(have, tape, node, shape));
        } else if (natural.kind() == Kind.DECIMAL) {
            types.add(common(have, natural));
        } else if (natural.kind() == Kind.DOUBLE || natural.kind() == Kind.FLOAT) {
            types.addAll(List.of(DataType.BIGINT, DataType.DOUBLE));
        } else {
            types.add(DataType.BIGINT);
        }
        // Only a schema can say that the column is text now, or has outgrown DECIMAL. Stray text is a bad record.
        if (given != null && (given.kind() == Kind.VARCHAR || given.kind() == Kind.DECIMAL)) {
            types.add(DataType.STRING);
        }
        return types;
    }

    private static DataType decimalFor(DataType have, Tape tape, int node, Shape shape) {
        try {
            BigDecimal value = Numbers.toDecimal(tape, node, shape);
            if (value.precision() > 2 * MAX_PRECISION) {
                return have;
            }
            value = value.stripTrailingZeros();
            int integerDigits = Math.max(integerDigits(have), value.precision() - value.scale());
            return decimal(have, integerDigits, Math.max(have.scale(), value.scale()));
        } catch (BadRecordException notANumber) {
            return have;
        }
    }

    private static DataType decimal(DataType otherwise, int integerDigits, int scale) {
        return integerDigits + scale <= MAX_PRECISION ? DataType.decimal(integerDigits + scale, scale) : otherwise;
    }

    private static List<DataType> finer(DataType have, DataType... types) {
        return Arrays.stream(types)
                .filter(type -> type.precision() > have.precision())
                .toList();
    }

    private static boolean isExact(DataType type) {
        return isInteger(type) || type.kind() == Kind.DECIMAL;
    }

    private static int integerDigits(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> 3;
            case SMALLINT -> 5;
            case INT -> 10;
            case BIGINT -> 19;
            default -> type.precision() - type.scale();
        };
    }
}
