package io.weir.schema.internal.column;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import io.weir.store.data.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.regex.Pattern;

/** Reads values as numbers. Nothing is rounded but a JSON fraction, to the nearest floating-point number. */
public final class Numbers {
    /** Up to here, DOUBLE holds every integer. */
    public static final long MAX_EXACT_DOUBLE = 1L << 53;

    private static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9][0-9]*+)(\\.[0-9]++)?([eE][-+]?[0-9]++)?");

    /** Bounds the time that parsing takes, which grows with the square of the length. */
    private static final int MAX_DIGITS = 20_000;

    private static final int MAX_UNSCALED_BYTES = 8192;

    /** PostgreSQL's own limit. */
    private static final int MAX_SCALE = 16_383;

    private static final int SAFE_DIGITS = 15;
    private static final double[] POWERS_OF_TEN = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
    };

    private Numbers() {}

    /** Whether a NUMBER or numeric text is spelt without a fraction or an exponent. */
    public static boolean isSpeltAsInteger(Tape tape, int node) {
        byte[] bytes = tape.bytes(node);
        for (int i = tape.start(node), end = i + tape.length(node); i < end; i++) {
            if (bytes[i] == '.' || bytes[i] == 'e' || bytes[i] == 'E') {
                return false;
            }
        }
        return true;
    }

    public static boolean toBoolean(Tape tape, int node, Shape shape) {
        // Databases without a boolean type send 0 and 1. Without a schema, these could be any count.
        if (tape.is(node, Token.BOOLEAN)
                || (shape.isKnown() && tape.is(node, Token.LONG) && tape.longValue(node) >>> 1 == 0)) {
            return tape.longValue(node) == 1;
        }
        String text = tape.text(node);
        if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw Misfits.wrongKind(tape, node, "true or false");
        }
        return text.equalsIgnoreCase("true");
    }

    /** The value as an integer of {@code bits} bits, for a column of {@code type}. */
    public static long toInteger(Tape tape, int node, Shape shape, int bits, DataType type) {
        long value;
        if (tape.is(node, Token.LONG) || (shape.isKnown() && tape.is(node, Token.BOOLEAN))) {
            value = tape.longValue(node);
        } else {
            try {
                value = toDecimal(tape, node, shape).longValueExact();
            } catch (ArithmeticException e) {
                throw Misfits.inexact(type);
            }
        }
        if (value >> (bits - 1) != value >> (Long.SIZE - 1)) {
            throw Misfits.inexact(type);
        }
        return value;
    }

    static double toDouble(Tape tape, int node, Shape shape) {
        double value = nearestDouble(tape, node, shape);
        // The source printed a float, whose digits stand for that float and not for the double nearest to them.
        return isFloat(shape) && tape.is(node, Token.NUMBER) ? nearestFloat(tape, node) : value;
    }

    static float toFloat(Tape tape, int node, Shape shape) {
        double value = toDouble(tape, node, shape);
        float single = (float) value;
        if (single == value || Double.isNaN(value)) {
            return single;
        }
        if (Float.isFinite(single) && !tape.is(node, Token.LONG) && keepsDigits(single, value)) {
            return single;
        }
        throw Misfits.inexact(DataType.FLOAT);
    }

    /** The exact value. */
    public static BigDecimal toDecimal(Tape tape, int node, Shape shape) {
        return switch (tape.token(node)) {
            case LONG -> BigDecimal.valueOf(tape.longValue(node));
            case NUMBER, DECIMAL -> parse(tape.string(node));
            case FLOAT -> parse(Float.toString((float) tape.doubleValue(node)));
            case DOUBLE -> parse(Double.toString(tape.doubleValue(node)));
            case TEXT, BYTES -> {
                if (shape.kind() == Shape.Kind.DECIMAL) {
                    yield unscaled(tape, node, shape.scale());
                }
                yield parse(numericText(tape, node));
            }
            default -> variableScale(tape, node, shape);
        };
    }

    private static boolean keepsDigits(float single, double value) {
        BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
        return Double.parseDouble(Float.toString(single)) == value
                || new BigDecimal(single)
                                .round(new MathContext(digits.precision()))
                                .compareTo(digits)
                        == 0;
    }

    private static boolean isFloat(Shape shape) {
        DataType type = shape.type();
        return type != null && type.kind() == DataType.Kind.FLOAT;
    }

    private static float nearestFloat(Tape tape, int node) {
        float value = Float.parseFloat(tape.string(node));
        if (Float.isInfinite(value)) {
            throw Misfits.inexact(DataType.FLOAT);
        }
        return value;
    }

    private static double nearestDouble(Tape tape, int node, Shape shape) {
        Token token = tape.token(node);
        if (token == Token.DOUBLE || token == Token.FLOAT) {
            return tape.doubleValue(node);
        }
        if (token == Token.LONG
                && -MAX_EXACT_DOUBLE <= tape.longValue(node)
                && tape.longValue(node) <= MAX_EXACT_DOUBLE) {
            return (double) tape.longValue(node);
        }
        if (shape.kind() == Shape.Kind.DECIMAL) {
            return exactDouble(toDecimal(tape, node, shape));
        }
        if (token == Token.TEXT) {
            return textToDouble(tape, node, shape);
        }
        return token == Token.NUMBER && !isSpeltAsInteger(tape, node)
                ? fraction(tape, node)
                : exactDouble(toDecimal(tape, node, shape));
    }

    private static double textToDouble(Tape tape, int node, Shape shape) {
        String text = tape.string(node);
        if (text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity")) {
            return Double.parseDouble(text);
        }
        BigDecimal exact = toDecimal(tape, node, shape);
        if (isFloat(shape)) {
            return nearestFloat(tape, node);
        }
        return isSpeltAsInteger(tape, node) ? exactDouble(exact) : fraction(tape, node);
    }

    private static double exactDouble(BigDecimal exact) {
        double value = exact.doubleValue();
        if (Double.isFinite(value)
                && (BigDecimal.valueOf(value).compareTo(exact) == 0 || new BigDecimal(value).compareTo(exact) == 0)) {
            return value;
        }
        throw Misfits.inexact(DataType.DOUBLE);
    }

    /** Few digits and a power of ten are both exact as doubles, so their quotient is correctly rounded. */
    private static double fraction(Tape tape, int node) {
        byte[] bytes = tape.bytes(node);
        int end = tape.start(node) + tape.length(node);
        boolean negative = bytes[tape.start(node)] == '-';
        int start = tape.start(node) + (negative ? 1 : 0);
        if (end - start > SAFE_DIGITS + 1) {
            return longFraction(tape, node);
        }
        long digits = 0;
        int scale = 0;
        for (int i = start; i < end; i++) {
            if (bytes[i] == '.') {
                scale = end - i - 1;
            } else if (bytes[i] == 'e' || bytes[i] == 'E') {
                return longFraction(tape, node);
            } else {
                digits = 10 * digits + (bytes[i] - '0');
            }
        }
        double value = digits / POWERS_OF_TEN[scale];
        return negative ? -value : value;
    }

    private static double longFraction(Tape tape, int node) {
        String text = tape.string(node);
        double value = Double.parseDouble(text);
        if (Double.isInfinite(value) || (value == 0 && parse(text).signum() != 0)) {
            throw Misfits.inexact(DataType.DOUBLE);
        }
        return value;
    }

    private static String numericText(Tape tape, int node) {
        String text = tape.text(node);
        if (!JSON_NUMBER.matcher(text).matches()) {
            throw Misfits.wrongKind(tape, node, "a number");
        }
        return text;
    }

    private static BigDecimal parse(String text) {
        if (text.length() > MAX_DIGITS) {
            throw tooLong();
        }
        try {
            BigDecimal value = new BigDecimal(text);
            checkScale(value.scale());
            return value;
        } catch (NumberFormatException e) {
            throw new BadRecordException("Expected a finite number.");
        }
    }

    private static BigDecimal variableScale(Tape tape, int node, Shape shape) {
        int scale = tape.member(node, "scale");
        int value = tape.member(node, "value");
        if (shape.kind() != Shape.Kind.VARIABLE_DECIMAL || !tape.is(scale, Token.LONG) || tape.isNull(value)) {
            throw Misfits.wrongKind(tape, node, "a number");
        }
        return unscaled(tape, value, tape.longValue(scale));
    }

    private static BigDecimal unscaled(Tape tape, int node, long scale) {
        byte[] bytes = Texts.toBytes(tape, node, Shape.BYTES);
        if (bytes.length == 0) {
            throw new BadRecordException("A decimal has no digits.");
        }
        if (bytes.length > MAX_UNSCALED_BYTES) {
            throw tooLong();
        }
        checkScale(scale);
        return new BigDecimal(new BigInteger(bytes), (int) scale);
    }

    private static void checkScale(long scale) {
        if (scale < -MAX_SCALE || scale > MAX_SCALE) {
            throw tooLong();
        }
    }

    private static BadRecordException tooLong() {
        return new BadRecordException("The number has too many digits.");
    }
}
