package io.weir.store.internal.meta;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads Avro's binary encoding. Damaged input ends in an unchecked exception, never in a large allocation. */
final class AvroInput {
    private final ByteBuffer in;

    AvroInput(byte[] bytes) {
        in = ByteBuffer.wrap(bytes);
    }

    boolean hasMore() {
        return in.hasRemaining();
    }

    long number() {
        long zigzag = 0;
        int shift = 0;
        byte next;
        do {
            next = in.get();
            zigzag |= (next & 0x7fL) << shift;
            shift += 7;
        } while (next < 0);
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    int integer() {
        return Math.toIntExact(number());
    }

    byte[] fixed(int length) {
        if (length > in.remaining()) {
            throw new IllegalArgumentException("it ends too early");
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    byte[] bytes() {
        return fixed(integer());
    }

    String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    /** A union of null and one other type. */
    <T> @Nullable T optional(Supplier<T> value) {
        return number() == 0 ? null : value.get();
    }

    /** An array, or the entries of a map. */
    <T extends @Nullable Object> List<T> array(Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        for (long count = number(); count != 0; count = number()) {
            if (count < 0) {
                number(); // The block's size in bytes.
            }
            for (long i = Math.abs(count); i > 0; i--) {
                elements.add(element.get());
            }
        }
        return elements.isEmpty() ? List.of() : Collections.unmodifiableList(elements);
    }
}
