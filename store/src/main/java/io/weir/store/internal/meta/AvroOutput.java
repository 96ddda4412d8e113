package io.weir.store.internal.meta;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes Avro's binary encoding. */
final class AvroOutput {
    private static final int MAX_NUMBER_BYTES = 10;

    private byte[] buffer = new byte[1024];
    private int size;

    int size() {
        return size;
    }

    /** Returns what was written, and starts afresh. */
    byte[] take() {
        byte[] bytes = Arrays.copyOf(buffer, size);
        size = 0;
        return bytes;
    }

    /** An int or a long. */
    void number(long value) {
        reserve(MAX_NUMBER_BYTES);
        long zigzag = (value << 1) ^ (value >> 63);
        for (; (zigzag & ~0x7fL) != 0; zigzag >>>= 7) {
            buffer[size++] = (byte) (zigzag | 0x80);
        }
        buffer[size++] = (byte) zigzag;
    }

    void fixed(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, buffer, size, bytes.length);
        size += bytes.length;
    }

    void bytes(ByteBuffer bytes) {
        int length = bytes.remaining();
        number(length);
        reserve(length);
        bytes.get(bytes.position(), buffer, size, length);
        size += length;
    }

    void text(String text) {
        bytes(ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** A union of null and one other type. */
    <T> void optional(@Nullable T value, Consumer<T> writer) {
        number(value == null ? 0 : 1);
        if (value != null) {
            writer.accept(value);
        }
    }

    void optionalNumber(@Nullable Number value) {
        optional(value, present -> number(present.longValue()));
    }

    /** An array, or the entries of a map. */
    <T extends @Nullable Object> void array(List<T> elements, Consumer<T> writer) {
        if (!elements.isEmpty()) {
            number(elements.size());
            elements.forEach(writer);
        }
        number(0);
    }

    private void reserve(int length) {
        if (length > buffer.length - size) {
            buffer = Arrays.copyOf(buffer, Math.max(size + length, 2 * buffer.length));
        }
    }
}
