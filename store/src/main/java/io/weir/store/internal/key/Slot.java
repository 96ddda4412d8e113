package io.weir.store.internal.key;

import io.weir.store.data.DataType;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.List;

/** What a field's eight bytes in a binary row hold, and how to reach them. */
enum Slot {
    INT8(8),
    INT16(16),
    INT32(32),
    INT64(64),
    FLOAT(32),
    DOUBLE(64),
    /** Up to seven bytes themselves, or else their length and offset. */
    BYTES(0),
    /** The length and offset of a big-endian number, for which 16 bytes are set aside. */
    WIDE_DECIMAL(0),
    /** Nanoseconds within the millisecond, and the offset of the milliseconds. The column holds microseconds. */
    MICROS(0),
    /** Like {@link #MICROS}, but the column holds twelve bytes. */
    NANOS(0);

    static final int MAX_INLINE = 7;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final int bits;

    Slot(int bits) {
        this.bits = bits;
    }

    static Slot[] of(List<DataType> types) {
        return types.stream().map(Slot::of).toArray(Slot[]::new);
    }

    private static Slot of(DataType type) {
        return switch (type.kind()) {
            case BOOLEAN, TINYINT -> INT8;
            case SMALLINT -> INT16;
            case INT, DATE, TIME -> INT32;
            case BIGINT -> INT64;
            case FLOAT -> FLOAT;
            case DOUBLE -> DOUBLE;
            case DECIMAL -> type.precision() <= 18 ? INT64 : WIDE_DECIMAL;
            case TIMESTAMP, TIMESTAMP_LTZ -> type.precision() <= 3 ? INT64 : type.precision() <= 6 ? MICROS : NANOS;
            // A nested column can only be null, as it is in statistics.
            case CHAR, VARCHAR, BINARY, VARBINARY, ARRAY, MAP, ROW -> BYTES;
        };
    }

    /** Whether the slot holds the whole of a long column's value. */
    boolean isNumber() {
        return bits > 0;
    }

    /** Slots are not sign-extended. */
    long narrow(long value) {
        return value << (64 - bits) >>> (64 - bits);
    }

    long widen(long word) {
        return word << (64 - bits) >> (64 - bits);
    }

    static int headerLength(int arity) {
        return 8 * ((arity + 71) / 64);
    }

    static boolean isNull(byte[] row, int field) {
        return (row[1 + (field >>> 3)] & (1 << (field & 7))) != 0;
    }

    static long word(byte[] bytes, int at) {
        return (long) WORDS.get(bytes, at);
    }

    static void setWord(byte[] bytes, int at, long word) {
        WORDS.set(bytes, at, word);
    }

    static long pointer(int offset, int low) {
        return (long) offset << 32 | low;
    }

    /** Where the bytes begin that the slot at {@code at} holds or points to. */
    static int start(long word, int at) {
        return word < 0 ? at : (int) (word >>> 32);
    }

    static int length(long word) {
        return word < 0 ? (int) (word >>> 56) & 0x7f : (int) word;
    }
}
