package io.weir.schema.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.connect.errors.DataException;

/**
 * Reads Avro's primitives from one datum, in place. Unlike Avro's own decoder it believes no length, allocates nothing
 * on the word of one, and alters nothing: whatever is malformed is a {@link DataException}. One thread only.
 */
final class AvroInput {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    /** Nulls and empty records take no bytes, so a datum's size alone does not bound what it decodes to. */
    private static final long FREE_VALUES = 1_000_000;

    private static final long MAX_SCHEMA_TEXT = 16 << 20;

    private byte[] bytes = new byte[0];
    private int position;
    private long allowance;
    private long textAllowance;

    AvroInput reset(byte[] source, int start) {
        bytes = source;
        position = start;
        allowance = FREE_VALUES + 8L * source.length;
        textAllowance = MAX_SCHEMA_TEXT;
        return this;
    }

    int position() {
        return position;
    }

    ByteBuffer bytesSince(int start) {
        return ByteBuffer.wrap(bytes, start, position - start);
    }

    int remaining() {
        return bytes.length - position;
    }

    /** Counts values that are made from this datum. */
    void spend(int amount) {
        allowance -= amount;
        if (allowance < 0) {
            throw new DataException("the record decodes to far more than its size allows");
        }
    }

    /** Counts a name from the schema that is copied into a value, which one byte can ask for again and again. */
    String spendText(String name) {
        textAllowance -= name.length();
        if (textAllowance < 0) {
            throw new DataException("the record decodes to far more than its size allows");
        }
        return name;
    }

    void requireEnd() {
        if (remaining() > 0) {
            throw new DataException("%s bytes follow the record's end".formatted(remaining()));
        }
    }

    /** Steps over {@code length} bytes, and returns where they start. */
    int skip(int length) {
        if (length > remaining()) {
            throw new DataException("the bytes end too soon");
        }
        position += length;
        return position - length;
    }

    boolean readBoolean() {
        byte value = bytes[skip(1)];
        if ((value & ~1) != 0) {
            throw new DataException("a boolean is neither 0 nor 1");
        }
        return value == 1;
    }

    int readInt() {
        long value = readLong();
        if (value != (int) value) {
            throw new DataException("an int has more than 32 bits");
        }
        return (int) value;
    }

    long readLong() {
        long zigZag = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[skip(1)];
            if (shift == 63 && (next & ~1) != 0) {
                throw new DataException("a number has more than 64 bits");
            }
            zigZag |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (zigZag >>> 1) ^ -(zigZag & 1);
            }
        }
    }

    float readFloat() {
        return Float.intBitsToFloat((int) INT.get(bytes, skip(Integer.BYTES)));
    }

    double readDouble() {
        return Double.longBitsToDouble((long) LONG.get(bytes, skip(Long.BYTES)));
    }

    /** One of the three parts of a duration. */
    long readUnsignedFixedInt() {
        return Integer.toUnsignedLong((int) INT.get(bytes, skip(Integer.BYTES)));
    }

    String readUuid() {
        ByteBuffer uuid = ByteBuffer.wrap(bytes, skip(16), 16);
        return new UUID(uuid.getLong(), uuid.getLong()).toString();
    }

    /** Reads the length of a string or of bytes, which are known to follow in full. */
    int readLength() {
        long length = readLong();
        if (length < 0 || length > remaining()) {
            throw new DataException("a length is negative, or reaches past the record's end");
        }
        return (int) length;
    }

    /** Reads the length of a part that holds several values, and returns the position for {@link #requireAt}. */
    int readEnd() {
        int length = readLength();
        return position + length;
    }

    void requireAt(int end) {
        if (position != end) {
            throw new DataException("a value does not fill its length");
        }
    }

    int readIndex(int count, String of) {
        long index = readLong();
        if (index < 0 || index >= count) {
            throw new DataException("the %s has no such member".formatted(of));
        }
        return (int) index;
    }

    <T> T readOneOf(List<T> members, String of) {
        return members.get(readIndex(members.size(), of));
    }

    /** The number of items in the next block of an array or map; zero ends it. */
    long readBlockCount() {
        long count = readLong();
        if (count >= 0) {
            return count;
        }
        if (count == Long.MIN_VALUE) {
            throw new DataException("a block has too many items");
        }
        // A negative count announces the block's size, for readers that skip.
        readLength();
        return -count;
    }

    byte[] readBytes(int length) {
        int start = skip(length);
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    String readString() {
        int length = readLength();
        int start = skip(length);
        String text = new String(bytes, start, length, UTF_8);
        if (text.indexOf('\uFFFD') >= 0) {
            requireUtf8(start, length);
        }
        return text;
    }

    private void requireUtf8(int start, int length) {
        try {
            UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, start, length));
        } catch (CharacterCodingException e) {
            throw new DataException("the text is not UTF-8", e);
        }
    }
}
