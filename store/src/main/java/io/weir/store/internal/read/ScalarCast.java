package io.weir.store.internal.read;

import io.weir.store.api.WeirException;
import io.weir.store.data.DataType;
import java.math.BigDecimal;
import java.util.function.UnaryOperator;

/** Converts scalars exactly, or fails. It goes through objects, as only files from before a type change need it. */
final class ScalarCast {
    private enum Family {
        INTEGER,
        FLOAT,
        DECIMAL,
        TEXT,
        BINARY,
        OTHER
    }

    private ScalarCast() {}

    static Cast of(String name, DataType stored, DataType wanted) {
        UnaryOperator<Object> conversion = conversion(name, stored, wanted);
        return (source, from, to, into) -> {
            for (int row = from; row < to; row++) {
                Object value = source.get(row);
                try {
                    into.appendObject(value == null ? null : conversion.apply(value));
                } catch (ArithmeticException | IllegalArgumentException e) {
                    throw new WeirException(
                            WeirException.Kind.INVALID,
                            "Cannot read column %s as %s: a value stored as %s does not fit. If the column was widened meanwhile, open the table again."
                                    .formatted(name, wanted, stored),
                            e);
                }
            }
        };
    }

    static WeirException unsupported(String name, DataType stored, DataType wanted) {
        return new WeirException(
                WeirException.Kind.UNSUPPORTED,
                "Cannot read column %s: its type changed from %s to %s, and Weir only widens types. Rewrite the old files with the engine that changed it."
                        .formatted(name, stored, wanted));
    }

    private static UnaryOperator<Object> conversion(String name, DataType stored, DataType wanted) {
        Family from = family(stored);
        Family to = family(wanted);
        if (stored.kind() == wanted.kind() || (from == to && from != Family.OTHER)) {
            return value -> value;
        }
        if (from == Family.INTEGER || from == Family.DECIMAL) {
            return fromExactNumber(name, stored, wanted);
        }
        throw unsupported(name, stored, wanted);
    }

    private static UnaryOperator<Object> fromExactNumber(String name, DataType stored, DataType wanted) {
        Family from = family(stored);
        Family to = family(wanted);
        if (to == Family.DECIMAL) {
            return value -> BigDecimal.valueOf(((Number) value).longValue());
        }
        if (to == Family.INTEGER) {
            return value -> ((BigDecimal) value).longValueExact();
        }
        if (from == Family.INTEGER && wanted.kind() == DataType.Kind.DOUBLE) {
            return value -> exactDouble(((Number) value).longValue());
        }
        if (to == Family.TEXT) {
            return value -> value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
        }
        throw unsupported(name, stored, wanted);
    }

    private static double exactDouble(long value) {
        double converted = (double) value;
        if (new BigDecimal(converted).longValueExact() != value) {
            throw new ArithmeticException("Too many digits for a double.");
        }
        return converted;
    }

    private static Family family(DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> Family.INTEGER;
            case FLOAT, DOUBLE -> Family.FLOAT;
            case DECIMAL -> Family.DECIMAL;
            case CHAR, VARCHAR -> Family.TEXT;
            case BINARY, VARBINARY -> Family.BINARY;
            default -> Family.OTHER;
        };
    }
}
