package io.weir.store.internal.file.parquet;

import io.weir.store.api.WeirException;
import io.weir.store.data.DataType;
import java.math.BigInteger;

/** Converts the values that are too wide for a long between a column's form and a file's. */
final class Wide {
    static final int DECIMAL_BYTES = 16;
    static final int TIMESTAMP_BYTES = 12;

    private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private Wide() {}

    /** The length of each of a column's values, or 0 unless it is wide. */
    static int length(DataType type) {
        return switch (type.kind()) {
            case DECIMAL -> type.precision() > 18 ? DECIMAL_BYTES : 0;
            case TIMESTAMP, TIMESTAMP_LTZ -> type.precision() > 6 ? TIMESTAMP_BYTES : 0;
            default -> 0;
        };
    }

    /** The fewest bytes that hold every number of so many digits, with its sign. */
    static int decimalLength(int precision) {
        return BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1;
    }

    static void writeInt96(byte[] bytes, int start, ByteSink out) {
        long millis = Words.getBigEndianLong(bytes, start);
        int nanos = Integer.reverseBytes(Words.getInt(bytes, start + Long.BYTES));
        long day = Math.floorDiv(millis, MILLIS_PER_DAY) + JULIAN_DAY_OF_EPOCH;
        if (day != (int) day) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot store a timestamp over five million years away with more than 6 fraction digits.");
        }
        out.writeLittleEndian(Math.floorMod(millis, MILLIS_PER_DAY) * NANOS_PER_MILLI + nanos, Long.BYTES);
        out.writeLittleEndian(day, Integer.BYTES);
    }

    /** The nanoseconds may be negative: Paimon divides towards zero. */
    static void readInt96(byte[] bytes, int start, byte[] into, int at) {
        long nanos = Words.getLong(bytes, start);
        long day = Words.getInt(bytes, start + Long.BYTES) - JULIAN_DAY_OF_EPOCH;
        Words.putLong(into, at, Long.reverseBytes(day * MILLIS_PER_DAY + Math.floorDiv(nanos, NANOS_PER_MILLI)));
        Words.putInt(into, at + Long.BYTES, Integer.reverseBytes((int) Math.floorMod(nanos, NANOS_PER_MILLI)));
    }

    static void readDecimal(byte[] bytes, int start, int length, byte[] into, int at) {
        long sign = bytes[start] >> 7;
        Words.putLong(into, at, sign);
        Words.putLong(into, at + Long.BYTES, sign);
        System.arraycopy(bytes, start, into, at + DECIMAL_BYTES - length, length);
    }
}
