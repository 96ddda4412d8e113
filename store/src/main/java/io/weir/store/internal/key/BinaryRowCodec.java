package io.weir.store.internal.key;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.LongColumn;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Moves rows between columns and Paimon's binary form. Takes one column for each of its types. One thread only. */
public final class BinaryRowCodec {
    private static final VarHandle BIG_LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle BIG_INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final int AFTER_EMPTY_HEADER = Murmur3.mix(Murmur3.SEED, 0);
    private static final int DECIMAL_BYTES = 16;
    private static final int TIMESTAMP_BYTES = 12;

    private final Slot[] slots;
    private final int headerLength;
    private byte[] scratch;
    private int end;

    public BinaryRowCodec(List<DataType> types) {
        slots = Slot.of(types);
        headerLength = Slot.headerLength(slots.length);
        scratch = new byte[headerLength + 8 * slots.length + DECIMAL_BYTES];
    }

    public static BinaryRowCodec of(List<Field> fields) {
        return new BinaryRowCodec(fields.stream().map(Field::type).toList());
    }

    public BinaryRow encode(Column[] columns, int row) {
        write(columns, row);
        return new BinaryRow(slots.length, Arrays.copyOf(scratch, end));
    }

    /** The hash by which Paimon assigns buckets. Allocates nothing. */
    public int hash(Column[] columns, int row) {
        if (slots.length == 1 && !columns[0].isNull(row)) {
            Slot slot = slots[0];
            if (slot.isNumber()) {
                return hashSlot(slot.narrow(((LongColumn) columns[0]).getLong(row)));
            }
            if (slot == Slot.BYTES) {
                BytesColumn column = (BytesColumn) columns[0];
                return hashBytes(column.bytes(), column.start(row), column.length(row));
            }
        }
        write(columns, row);
        return Murmur3.finish(mixWords(Murmur3.SEED, scratch, 0, end), end);
    }

    /** Whether {@link #encode} would give {@code expected}. Allocates nothing. */
    public boolean matches(BinaryRow expected, Column[] columns, int row) {
        write(columns, row);
        return Arrays.equals(scratch, 0, end, expected.bytes(), 0, expected.bytes().length);
    }

    /** Appends the row's fields, one to each column. */
    public void decode(BinaryRow row, Column[] into) {
        for (int field = 0; field < slots.length; field++) {
            decode(row, field, into[field]);
        }
    }

    /** Appends one of the row's fields. */
    public void decode(BinaryRow row, int field, Column into) {
        byte[] bytes = row.bytes();
        if (Slot.isNull(bytes, field)) {
            into.appendNull();
            return;
        }
        int at = headerLength + 8 * field;
        long word = Slot.word(bytes, at);
        int start = Slot.start(word, at);
        switch (slots[field]) {
            case BYTES -> ((BytesColumn) into).append(bytes, start, Slot.length(word));
            case WIDE_DECIMAL -> {
                int padding = DECIMAL_BYTES - Slot.length(word);
                Arrays.fill(scratch, 0, padding, (byte) (bytes[start] >> 7));
                System.arraycopy(bytes, start, scratch, padding, Slot.length(word));
                ((BytesColumn) into).append(scratch, 0, DECIMAL_BYTES);
            }
            case MICROS -> ((LongColumn) into).append(Slot.word(bytes, start) * 1000 + (int) word / 1000);
            case NANOS -> {
                BIG_LONG.set(scratch, 0, Slot.word(bytes, start));
                BIG_INT.set(scratch, Long.BYTES, (int) word);
                ((BytesColumn) into).append(scratch, 0, TIMESTAMP_BYTES);
            }
            default -> ((LongColumn) into).append(slots[field].widen(word));
        }
    }

    private static int hashSlot(long word) {
        return Murmur3.finish(Murmur3.mix(AFTER_EMPTY_HEADER, word), 16);
    }

    private static int hashBytes(byte[] bytes, int start, int length) {
        if (length <= Slot.MAX_INLINE) {
            return hashSlot(inline(bytes, start, length));
        }
        int whole = length & ~7;
        int state = mixWords(Murmur3.mix(AFTER_EMPTY_HEADER, Slot.pointer(16, length)), bytes, start, start + whole);
        if (whole < length) {
            state = Murmur3.mix(state, Slot.word(bytes, start + length - 8) >>> (64 - 8 * (length - whole)));
        }
        return Murmur3.finish(state, 16 + padded(length));
    }

    private static int mixWords(int initial, byte[] bytes, int from, int to) {
        int state = initial;
        for (int at = from; at < to; at += 8) {
            state = Murmur3.mix(state, Slot.word(bytes, at));
        }
        return state;
    }

    private void write(Column[] columns, int row) {
        for (int at = 0; at < headerLength; at += 8) {
            Slot.setWord(scratch, at, 0);
        }
        end = headerLength + 8 * slots.length;
        for (int field = 0; field < slots.length; field++) {
            long word = columns[field].isNull(row) ? writeNull(field) : writeValue(slots[field], columns[field], row);
            Slot.setWord(scratch, headerLength + 8 * field, word);
        }
    }

    private long writeNull(int field) {
        scratch[1 + (field >>> 3)] |= (byte) (1 << (field & 7));
        return switch (slots[field]) {
            case WIDE_DECIMAL -> Slot.pointer(reserve(DECIMAL_BYTES), 0);
            case MICROS, NANOS -> Slot.pointer(reserve(Long.BYTES), 0);
            default -> 0;
        };
    }

    private long writeValue(Slot slot, Column column, int row) {
        if (column instanceof LongColumn longs) {
            long value = longs.getLong(row);
            return slot == Slot.MICROS
                    ? writeTimestamp(Math.floorDiv(value, 1000), Math.floorMod(value, 1000) * 1000)
                    : slot.narrow(value);
        }
        BytesColumn values = (BytesColumn) column;
        byte[] bytes = values.bytes();
        int start = values.start(row);
        int length = values.length(row);
        return switch (slot) {
            case WIDE_DECIMAL -> writeDecimal(bytes, start);
            case NANOS -> writeTimestamp((long) BIG_LONG.get(bytes, start), (int) BIG_INT.get(bytes, start + 8));
            default ->
                length <= Slot.MAX_INLINE
                        ? inline(bytes, start, length)
                        : writeBytes(bytes, start, length, padded(length));
        };
    }

    private long writeDecimal(byte[] bytes, int start) {
        int last = start + DECIMAL_BYTES - 1;
        int first = start;
        while (first < last && bytes[first] == bytes[first + 1] >> 7) {
            first++;
        }
        return writeBytes(bytes, first, last - first + 1, DECIMAL_BYTES);
    }

    private long writeTimestamp(long millis, int nanos) {
        int offset = reserve(Long.BYTES);
        Slot.setWord(scratch, offset, millis);
        return Slot.pointer(offset, nanos);
    }

    private long writeBytes(byte[] bytes, int start, int length, int room) {
        int offset = reserve(room);
        System.arraycopy(bytes, start, scratch, offset, length);
        return Slot.pointer(offset, length);
    }

    /** Adds zeroed room to the variable part and returns its offset. */
    private int reserve(int length) {
        int offset = end;
        end += length;
        if (end > scratch.length) {
            scratch = Arrays.copyOf(scratch, Math.max(end, 2 * scratch.length));
        }
        Arrays.fill(scratch, offset, end, (byte) 0);
        return offset;
    }

    private static long inline(byte[] bytes, int start, int length) {
        long word = (0x80L | length) << 56;
        for (int i = 0; i < length; i++) {
            word |= (bytes[start + i] & 0xffL) << (8 * i);
        }
        return word;
    }

    private static int padded(int length) {
        return (length + 7) & ~7;
    }
}
