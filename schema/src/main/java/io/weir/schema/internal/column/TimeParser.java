package io.weir.schema.internal.column;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Tape;
import java.time.Month;
import java.time.Year;

/** Parses ISO 8601 dates and times in place. One thread only. */
final class TimeParser {
    static final int SECONDS_PER_DAY = 86_400;

    private static final int NANO_DIGITS = 9;
    private static final int DAYS_FROM_YEAR_0_MARCH_TO_1970 = 719_468;

    private byte[] bytes = new byte[0];
    private int at;
    private int end;
    private int nanos;

    /** The fraction of the second that was parsed last. */
    int nanos() {
        return nanos;
    }

    /** Seconds since 1970 of a date, with or without a time and an offset. Without one, it is in UTC. */
    long timestamp(Tape tape, int node) {
        open(tape, node);
        long seconds = date() * SECONDS_PER_DAY;
        if (accept('T') || accept(' ') || accept('t')) {
            seconds += clock();
            accept(' ');
            seconds -= offset();
        } else {
            accept('Z');
        }
        require(at == end);
        return seconds;
    }

    /** Seconds since midnight. */
    int time(Tape tape, int node) {
        open(tape, node);
        int seconds = clock();
        accept('Z');
        require(at == end);
        return seconds;
    }

    private void open(Tape tape, int node) {
        bytes = tape.bytes(node);
        at = tape.start(node);
        end = at + tape.length(node);
        nanos = 0;
    }

    private long date() {
        boolean negative = !accept('+') && accept('-');
        int year = digits(4);
        for (int more = 0; more < 4 && atDigit(); more++) {
            year = 10 * year + digits(1);
        }
        year = negative ? -year : year;
        require(accept('-'));
        int month = digits(2);
        require(accept('-'));
        int day = digits(2);
        require(month >= 1 && month <= 12 && day >= 1 && day <= Month.of(month).length(Year.isLeap(year)));
        return epochDay(year, month, day);
    }

    /** Counts years from March, so that a leap day is the last of its year. */
    private static long epochDay(int year, int month, int day) {
        long years = month <= 2 ? year - 1 : year;
        int dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
        long leapDays = Math.floorDiv(years, 4) - Math.floorDiv(years, 100) + Math.floorDiv(years, 400);
        return 365 * years + leapDays + dayOfYear - DAYS_FROM_YEAR_0_MARCH_TO_1970;
    }

    private int clock() {
        int hour = digits(2);
        require(accept(':'));
        int minute = digits(2);
        int second = 0;
        if (accept(':')) {
            second = digits(2);
            if (accept('.') || accept(',')) {
                fraction();
            }
        }
        require(hour < 24 && minute < 60 && second < 60);
        return 3600 * hour + 60 * minute + second;
    }

    private void fraction() {
        require(atDigit());
        for (int i = 0; i < NANO_DIGITS; i++) {
            nanos = 10 * nanos + (atDigit() ? digits(1) : 0);
        }
        while (atDigit()) {
            require(digits(1) == 0);
        }
    }

    private int offset() {
        if (at == end || accept('Z') || accept('z')) {
            return 0;
        }
        if (accept('U')) {
            require(accept('T') && accept('C'));
            return 0;
        }
        boolean ahead = accept('+');
        require(ahead || accept('-'));
        int hours = digits(2);
        int minutes = accept(':') || atDigit() ? digits(2) : 0;
        int seconds = accept(':') ? digits(2) : 0;
        require(hours <= 18 && minutes < 60 && seconds < 60);
        int total = 3600 * hours + 60 * minutes + seconds;
        return ahead ? total : -total;
    }

    private int digits(int count) {
        int value = 0;
        for (int i = 0; i < count; i++) {
            require(atDigit());
            value = 10 * value + (bytes[at++] - '0');
        }
        return value;
    }

    private boolean atDigit() {
        return at < end && bytes[at] >= '0' && bytes[at] <= '9';
    }

    private boolean accept(char symbol) {
        boolean found = at < end && bytes[at] == symbol;
        at += found ? 1 : 0;
        return found;
    }

    private static void require(boolean valid) {
        if (!valid) {
            throw new BadRecordException(
                    "Expected a valid date or time in ISO 8601, such as 2026-03-01, 10:00:00 or 2026-03-01T10:00:00Z.");
        }
    }
}
