package io.weir.schema.internal.column;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.LongColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Reads values as points in time, and appends them to time columns. One thread only. */
public final class Times {
    static final int[] POWERS_OF_TEN = {
        1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000
    };

    private static final long FIRST_SECOND_OF_YEAR_1 = -62_135_596_800L;
    private static final long LAST_SECOND_OF_YEAR_9999 = 253_402_300_799L;

    /** All timestamp columns end where 64 bits of microseconds do, so that they can be widened. */
    private static final long MAX_SECONDS = Long.MAX_VALUE / 1_000_000;

    /** The first whole millisecond. Paimon reads an earlier instant, but overflows when it compacts it. */
    private static final long EARLIEST_MICROS = Long.MIN_VALUE / 1000 * 1000;

    /** Debezium sends PostgreSQL's infinite timestamps as this number or a greater one, whatever the unit. */
    private static final long INFINITY = 9_223_372_036_825_200_000L;

    /** From 1973 to 5138 as seconds, but no later than 1973 as milliseconds. */
    private static final long LEAST_LIKELY_SECONDS = 100_000_000L;

    private static final long MOST_LIKELY_SECONDS = 100_000_000_000L;

    /** Fewer digits could be a date without separators. */
    private static final Pattern EPOCH_TEXT = Pattern.compile("-?[0-9]{9,13}(\\.[0-9]+)?|-?[0-9]{15,19}");

    private static final byte[] ZERO_DATE = "0000-00-00".getBytes(StandardCharsets.UTF_8);
    private static final byte[] LATEST = "infinity".getBytes(StandardCharsets.UTF_8);
    private static final byte[] EARLIEST = "-infinity".getBytes(StandardCharsets.UTF_8);

    private final TimeParser parser = new TimeParser();
    private final int epochDigits;
    private final Notices notices;
    private long seconds;
    private int nanos;
    private boolean infinite;

    /** Numbers to which the source gives no unit count {@code epochUnit}. */
    Times(TimeUnit epochUnit, Notices notices) {
        this.epochDigits = Shape.digits(epochUnit);
        this.notices = notices;
    }

    /** Seconds since 1970, rounded down, of the value that was read last. */
    public long seconds() {
        return seconds;
    }

    /** Reads a point in time. False for a zero date, which stands for none. */
    public boolean read(Tape tape, int node, Shape shape) {
        infinite = false;
        if (tape.is(node, Token.TEXT)) {
            return readText(tape, node, shape);
        }
        if (!tape.is(node, Token.LONG)) {
            readFractional(tape, node, shape);
            return true;
        }
        long number = tape.longValue(node);
        switch (shape.kind()) {
            case DATE -> readDays(number);
            case TIMESTAMP, INSTANT -> readTyped(number, shape.scale());
            case TIME -> throw new BadRecordException("Expected a date or a timestamp, but found a time of day.");
            default -> readUntyped(number);
        }
        return true;
    }

    void appendTimestamp(Tape tape, int node, Shape shape, Column into) {
        if (!read(tape, node, shape)) {
            ColumnWriter.appendNull(into);
            return;
        }
        DataType type = into.type();
        if (infinite) {
            cutTo(type.precision());
        } else if (nanos % POWERS_OF_TEN[9 - type.precision()] != 0
                || seconds < -MAX_SECONDS
                || seconds >= MAX_SECONDS) {
            throw Misfits.inexact(type);
        }
        if (into instanceof LongColumn longs) {
            int digits = type.precision() <= 3 ? 3 : 6;
            // For the earliest instant the product overflows, and the sum comes back into range.
            longs.append(seconds * POWERS_OF_TEN[digits] + nanos / POWERS_OF_TEN[9 - digits]);
        } else {
            Instant instant = Instant.ofEpochSecond(seconds, nanos);
            into.appendObject(
                    type.kind() == DataType.Kind.TIMESTAMP
                            ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                            : instant);
        }
    }

    void appendDate(Tape tape, int node, Shape shape, LongColumn into) {
        if (!read(tape, node, asDate(tape, node, shape))) {
            ColumnWriter.appendNull(into);
            return;
        }
        long days = seconds / TimeParser.SECONDS_PER_DAY;
        if (infinite || nanos != 0 || seconds % TimeParser.SECONDS_PER_DAY != 0 || days != (int) days) {
            throw Misfits.inexact(into.type());
        }
        into.append(days);
    }

    /** The shape of a value that is meant for a DATE column, where a bare number counts days. */
    public static Shape asDate(Tape tape, int node, Shape shape) {
        if (!tape.is(node, Token.LONG) || (shape.isKnown() && shape.kind() != Shape.Kind.PLAIN)) {
            return shape;
        }
        long days = tape.longValue(node);
        if (days < FIRST_SECOND_OF_YEAR_1 / TimeParser.SECONDS_PER_DAY
                || days > LAST_SECOND_OF_YEAR_9999 / TimeParser.SECONDS_PER_DAY) {
            throw new BadRecordException("As days since 1970, the number falls outside the years 1 to 9999.");
        }
        return Shape.DATE;
    }

    void appendTime(Tape tape, int node, Shape shape, LongColumn into) {
        if (tape.is(node, Token.TEXT)) {
            seconds = parser.time(tape, node);
            nanos = parser.nanos();
        } else if (tape.is(node, Token.LONG)) {
            split(tape.longValue(node), shape.kind() == Shape.Kind.TIME ? shape.scale() : epochDigits);
        } else {
            throw Misfits.wrongKind(tape, node, "a time of day");
        }
        if (seconds < 0 || seconds >= TimeParser.SECONDS_PER_DAY) {
            throw new BadRecordException("TIME holds 00:00:00 to 23:59:59.999. Declare the column as STRING.");
        }
        if (nanos % POWERS_OF_TEN[9 - Math.min(3, into.type().precision())] != 0) {
            throw Misfits.inexact(into.type());
        }
        into.append(1000 * seconds + nanos / 1_000_000);
    }

    private boolean readText(Tape tape, int node, Shape shape) {
        byte[] bytes = tape.bytes(node);
        int start = tape.start(node);
        int length = tape.length(node);
        if (length >= ZERO_DATE.length
                && Arrays.equals(bytes, start, start + ZERO_DATE.length, ZERO_DATE, 0, ZERO_DATE.length)) {
            notices.add(Notice.ZERO_DATE);
            return false;
        }
        if (tape.spanEquals(node, LATEST) || tape.spanEquals(node, EARLIEST)) {
            readInfinity(length == LATEST.length);
        } else if (length > 4
                && bytes[start + 4] != '-'
                && EPOCH_TEXT.matcher(tape.string(node)).matches()) {
            readFractional(tape, node, shape);
        } else {
            seconds = parser.timestamp(tape, node);
            nanos = parser.nanos();
        }
        return true;
    }

    private void readDays(long days) {
        if (days != (int) days) {
            throw Misfits.inexact(DataType.DATE);
        }
        seconds = days * TimeParser.SECONDS_PER_DAY;
        nanos = 0;
    }

    private void readTyped(long number, int digits) {
        // As nanoseconds, all but the two extremes are ordinary times between 1677 and 2262.
        boolean extreme = number == Long.MAX_VALUE || number == Long.MIN_VALUE;
        if ((digits == 3 && (number >= INFINITY || number <= -INFINITY)) || (digits == 9 && extreme)) {
            readInfinity(number > 0);
            return;
        }
        split(digits == 6 ? Math.max(number, EARLIEST_MICROS) : number, digits);
        infinite = digits == 6 && (number >= INFINITY || number <= -INFINITY);
        if (!infinite && (seconds < -MAX_SECONDS || seconds >= MAX_SECONDS)) {
            throw new BadRecordException("The timestamp lies more than 292,000 years from 1970.");
        }
    }

    private void readInfinity(boolean latest) {
        split(latest ? Long.MAX_VALUE : EARLIEST_MICROS, 6);
        infinite = true;
    }

    private void readUntyped(long number) {
        split(number, epochDigits);
        if (seconds < FIRST_SECOND_OF_YEAR_1 || seconds > LAST_SECOND_OF_YEAR_9999) {
            throw outsideYears();
        }
        if (epochDigits == 3 && number >= LEAST_LIKELY_SECONDS && number < MOST_LIKELY_SECONDS) {
            notices.add(Notice.LOOKS_LIKE_SECONDS);
        }
    }

    private void readFractional(Tape tape, int node, Shape shape) {
        if (tape.token(node).isNested() || tape.is(node, Token.BOOLEAN)) {
            throw Misfits.wrongKind(tape, node, "a date or a time");
        }
        BigDecimal number = Numbers.toDecimal(tape, node, shape);
        try {
            BigDecimal whole = number.setScale(0, RoundingMode.FLOOR);
            readUntyped(whole.longValueExact());
            nanos += number.subtract(whole).movePointRight(9 - epochDigits).intValueExact();
        } catch (ArithmeticException e) {
            throw new BadRecordException("As a time, the number is out of range or finer than a nanosecond.");
        }
    }

    private void split(long number, int digits) {
        seconds = Math.floorDiv(number, POWERS_OF_TEN[digits]);
        nanos = Math.floorMod(number, POWERS_OF_TEN[digits]) * POWERS_OF_TEN[9 - digits];
    }

    /** Drops digits towards 1970, so that the instant stays in range. */
    private void cutTo(int precision) {
        int step = POWERS_OF_TEN[9 - precision];
        int excess = nanos % step;
        nanos += seconds < 0 && excess > 0 ? step - excess : -excess;
    }

    private static BadRecordException outsideYears() {
        return new BadRecordException("As a time, the number falls outside the years 1 to 9999. Set weir.epoch-unit to"
                + " the unit that it counts: s, ms, us or ns.");
    }
}
