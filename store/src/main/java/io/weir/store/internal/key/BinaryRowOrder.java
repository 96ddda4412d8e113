package io.weir.store.internal.key;

import io.weir.store.data.Field;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Orders binary rows as Paimon orders keys: by value, field by field, nulls first. Thread-safe. */
public final class BinaryRowOrder implements Comparator<BinaryRow> {
    private final Slot[] slots;

    public BinaryRowOrder(List<Field> fields) {
        slots = Slot.of(fields.stream().map(Field::type).toList());
    }

    public static boolean isNull(BinaryRow row, int field) {
        return Slot.isNull(row.bytes(), field);
    }

    @Override
    public int compare(BinaryRow left, BinaryRow right) {
        int order = 0;
        for (int field = 0; field < slots.length && order == 0; field++) {
            order = compare(left.bytes(), right.bytes(), field);
        }
        return order;
    }

    /** The order of one field alone. */
    public Comparator<BinaryRow> byField(int field) {
        return (left, right) -> compare(left.bytes(), right.bytes(), field);
    }

    private int compare(byte[] left, byte[] right, int field) {
        if (Slot.isNull(left, field) || Slot.isNull(right, field)) {
            return Boolean.compare(Slot.isNull(right, field), Slot.isNull(left, field));
        }
        int at = Slot.headerLength(slots.length) + 8 * field;
        long a = Slot.word(left, at);
        long b = Slot.word(right, at);
        int startA = Slot.start(a, at);
        int startB = Slot.start(b, at);
        return switch (slots[field]) {
            case FLOAT -> Float.compare(Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b));
            case DOUBLE -> Double.compare(Double.longBitsToDouble(a), Double.longBitsToDouble(b));
            case BYTES ->
                Arrays.compareUnsigned(left, startA, startA + Slot.length(a), right, startB, startB + Slot.length(b));
            case WIDE_DECIMAL ->
                new BigInteger(left, startA, Slot.length(a)).compareTo(new BigInteger(right, startB, Slot.length(b)));
            case MICROS, NANOS -> {
                int byMillis = Long.compare(Slot.word(left, startA), Slot.word(right, startB));
                yield byMillis != 0 ? byMillis : Integer.compare((int) a, (int) b);
            }
            default -> Long.compare(slots[field].widen(a), slots[field].widen(b));
        };
    }
}
