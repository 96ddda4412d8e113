package io.weir.schema.internal.column;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Base64;

/** Reads values as text or as bytes. */
public final class Texts {
    /** PostgreSQL declares no larger scale; Debezium reports a negative one as a number above it. */
    private static final int MAX_DECLARED_SCALE = 1000;

    private Texts() {}

    /** Whether the value is text that means itself. */
    static boolean isVerbatim(Tape tape, int node, Shape shape) {
        return tape.is(node, Token.TEXT) && shape.kind() != Shape.Kind.DECIMAL;
    }

    /** Whether the value has parts, rather than being one scalar. */
    public static boolean isNested(Tape tape, int node, Shape shape) {
        return tape.token(node).isNested() && shape.kind() != Shape.Kind.VARIABLE_DECIMAL;
    }

    /** A scalar as text: decimals in plain digits, times in ISO 8601, bytes in base64. */
    public static String scalar(Tape tape, int node, Shape shape) {
        if (shape.kind() == Shape.Kind.DECIMAL || shape.kind() == Shape.Kind.VARIABLE_DECIMAL) {
            BigDecimal value = Numbers.toDecimal(tape, node, shape);
            return (shape.scale() > MAX_DECLARED_SCALE ? withoutZeroFraction(value) : value).toPlainString();
        }
        return switch (tape.token(node)) {
            case TEXT, NUMBER -> tape.string(node);
            case DECIMAL -> Numbers.toDecimal(tape, node, shape).toPlainString();
            case BOOLEAN -> Boolean.toString(tape.longValue(node) != 0);
            case LONG -> integer(tape.longValue(node), shape);
            case FLOAT -> Float.toString((float) tape.doubleValue(node));
            case DOUBLE -> Double.toString(tape.doubleValue(node));
            case BYTES -> Base64.getEncoder().encodeToString(span(tape, node));
            default -> throw Misfits.wrongKind(tape, node, "text or a number");
        };
    }

    static byte[] toBytes(Tape tape, int node, Shape shape) {
        if (tape.is(node, Token.BYTES)) {
            return span(tape, node);
        }
        if (!tape.is(node, Token.TEXT)) {
            throw Misfits.wrongKind(tape, node, "bytes");
        }
        if (shape.kind() == Shape.Kind.LATIN1_BYTES) {
            String text = tape.string(node);
            if (!StandardCharsets.ISO_8859_1.newEncoder().canEncode(text)) {
                throw new BadRecordException("Expected bytes as ISO 8859-1 text.");
            }
            return text.getBytes(StandardCharsets.ISO_8859_1);
        }
        try {
            return Base64.getDecoder().decode(span(tape, node));
        } catch (IllegalArgumentException e) {
            throw new BadRecordException("Expected bytes in base64.");
        }
    }

    private static byte[] span(Tape tape, int node) {
        return Arrays.copyOfRange(tape.bytes(node), tape.start(node), tape.start(node) + tape.length(node));
    }

    private static BigDecimal withoutZeroFraction(BigDecimal value) {
        BigDecimal whole = value.setScale(0, RoundingMode.DOWN);
        return whole.compareTo(value) == 0 ? whole : value;
    }

    private static String integer(long number, Shape shape) {
        try {
            return switch (shape.kind()) {
                case DATE -> LocalDate.ofEpochDay(number).toString();
                case TIME -> clock(number, shape.scale());
                case TIMESTAMP -> timestamp(number, shape.scale());
                case INSTANT -> timestamp(number, shape.scale()) + "Z";
                default -> Long.toString(number);
            };
        } catch (DateTimeException e) {
            throw new BadRecordException("The date is out of range.");
        }
    }

    private static String timestamp(long number, int digits) {
        long perDay = (long) TimeParser.SECONDS_PER_DAY * Times.POWERS_OF_TEN[digits];
        return LocalDate.ofEpochDay(Math.floorDiv(number, perDay)) + "T" + clock(Math.floorMod(number, perDay), digits);
    }

    /** MySQL's times are durations: they may be negative, and have more than 24 hours. */
    private static String clock(long number, int digits) {
        int perSecond = Times.POWERS_OF_TEN[digits];
        long seconds = Math.abs(number / perSecond);
        StringBuilder text = new StringBuilder(number < 0 ? "-" : "");
        text.append(seconds < 36_000 ? "0" : "").append(seconds / 3600);
        text.append(seconds / 60 % 60 < 10 ? ":0" : ":").append(seconds / 60 % 60);
        text.append(seconds % 60 < 10 ? ":0" : ":").append(seconds % 60);
        long fraction = Math.abs(number % perSecond);
        text.append(fraction > 0 ? "." : "");
        for (int unit = perSecond / 10; fraction > 0; fraction %= unit, unit /= 10) {
            text.append(fraction / unit);
        }
        return text.toString();
    }
}
