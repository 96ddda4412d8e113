package io.weir.store.internal.write;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.ListColumn;
import io.weir.store.data.LongColumn;
import io.weir.store.data.RowColumn;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds values that a column's layout holds but its type does not, which a file would wrap or cut. */
final class ValueCheck {
    private static final int MILLIS_PER_DAY = 86_400_000;
    private static final int WIDE_DECIMAL_BYTES = 16;
    private static final List<BigInteger> POWERS_OF_TEN =
            IntStream.rangeClosed(0, 38).mapToObj(BigInteger.TEN::pow).toList();

    private ValueCheck() {}

    /** What is wrong with the rows, to follow the column's name; null if nothing is. */
    static @Nullable String fault(DataType type, Column column, int from, int to) {
        if (column instanceof LongColumn longs) {
            return isInRange(type, longs.values(), from, to) ? null : "has a value outside " + type;
        }
        if (column instanceof BytesColumn values && type.kind() == DataType.Kind.DECIMAL) {
            return areDecimals(type, values, from, to) ? null : "has a value outside " + type;
        }
        if (column instanceof BytesColumn values) {
            return fits(type, values, from, to) ? null : "has a value too long for " + type;
        }
        if (column instanceof ListColumn lists) {
            int first = lists.offsets()[from];
            int end = lists.offsets()[to];
            return type.kind() == DataType.Kind.MAP
                    ? membersFault(type, (RowColumn) lists.elements(), first, end)
                    : memberFault(type.fields().get(0).type(), lists.elements(), null, first, end);
        }
        return membersFault(type, (RowColumn) column, from, to);
    }

    private static @Nullable String membersFault(DataType type, RowColumn rows, int from, int to) {
        String fault = null;
        for (int i = 0; fault == null && i < type.fields().size(); i++) {
            DataType member = type.fields().get(i).type();
            boolean isMapKey = type.kind() == DataType.Kind.MAP && i == 0;
            fault = memberFault(isMapKey ? member.notNull() : member, rows.member(i), rows, from, to);
        }
        return fault;
    }

    private static @Nullable String memberFault(
            DataType type, Column member, @Nullable Column parent, int from, int to) {
        for (int row = member.nextNull(from);
                !type.nullable() && row >= 0 && row < to;
                row = member.nextNull(row + 1)) {
            if (parent == null || !parent.isNull(row)) {
                return "has a null where its type says " + type;
            }
        }
        return fault(type, member, from, to);
    }

    private static boolean isInRange(DataType type, long[] values, int from, int to) {
        return switch (type.kind()) {
            case BOOLEAN -> allBetween(0, 1, values, from, to);
            case TINYINT -> allBetween(Byte.MIN_VALUE, Byte.MAX_VALUE, values, from, to);
            case SMALLINT -> allBetween(Short.MIN_VALUE, Short.MAX_VALUE, values, from, to);
            case INT, DATE -> allBetween(Integer.MIN_VALUE, Integer.MAX_VALUE, values, from, to);
            case TIME -> allBetween(0, MILLIS_PER_DAY - 1, values, from, to);
            case DECIMAL -> {
                // Exact: every power of ten up to the 22nd is a double.
                long limit = (long) Math.pow(10, type.precision()) - 1;
                yield allBetween(-limit, limit, values, from, to);
            }
            default -> true;
        };
    }

    private static boolean allBetween(long min, long max, long[] values, int from, int to) {
        for (int row = from; row < to; row++) {
            if (values[row] < min || values[row] > max) {
                return false;
            }
        }
        return true;
    }

    private static boolean areDecimals(DataType type, BytesColumn values, int from, int to) {
        BigInteger limit = POWERS_OF_TEN.get(type.precision());
        for (int row = from; row < to; row++) {
            if (!values.isNull(row) && (values.length(row) != WIDE_DECIMAL_BYTES || !isBelow(limit, values, row))) {
                return false;
            }
        }
        return true;
    }

    /** Most values are settled by their leading sign bytes, without an object. */
    private static boolean isBelow(BigInteger limit, BytesColumn values, int row) {
        byte[] bytes = values.bytes();
        int start = values.start(row);
        int sign = bytes[start] >> 7;
        int length = WIDE_DECIMAL_BYTES;
        while (length > 0 && bytes[start + WIDE_DECIMAL_BYTES - length] == sign) {
            length--;
        }
        return Byte.SIZE * length < limit.bitLength()
                || new BigInteger(bytes, start, WIDE_DECIMAL_BYTES).abs().compareTo(limit) < 0;
    }

    private static boolean fits(DataType type, BytesColumn values, int from, int to) {
        boolean isText = type.kind() == DataType.Kind.CHAR || type.kind() == DataType.Kind.VARCHAR;
        boolean isBinary = type.kind() == DataType.Kind.BINARY || type.kind() == DataType.Kind.VARBINARY;
        if (type.precision() == DataType.UNBOUNDED || !(isText || isBinary)) {
            return true;
        }
        for (int row = from; row < to; row++) {
            if (values.length(row) > type.precision() && (isBinary || codePoints(values, row) > type.precision())) {
                return false;
            }
        }
        return true;
    }

    private static int codePoints(BytesColumn text, int row) {
        int count = 0;
        for (int i = text.start(row); i < text.start(row + 1); i++) {
            count += (text.bytes()[i] & 0xC0) == 0x80 ? 0 : 1;
        }
        return count;
    }
}
