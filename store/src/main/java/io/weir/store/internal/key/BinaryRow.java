package io.weir.store.internal.key;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Scalars in Paimon's binary row form, without the field-count prefix. Immutable. */
public final class BinaryRow {
    /** The row of no fields: the partition of an unpartitioned table. */
    public static final BinaryRow EMPTY = new BinaryRow(0, new byte[8]);

    private final int arity;
    private final byte[] bytes;

    /** Takes ownership of {@code bytes}. */
    public BinaryRow(int arity, byte[] bytes) {
        this.arity = arity;
        this.bytes = bytes;
    }

    /** Reads the form that manifests hold. */
    public static BinaryRow fromPrefixed(ByteBuffer prefixed) {
        ByteBuffer view = prefixed.duplicate();
        int arity = view.getInt();
        byte[] bytes = new byte[view.remaining()];
        view.get(bytes);
        return new BinaryRow(arity, bytes);
    }

    public ByteBuffer toPrefixed() {
        return ByteBuffer.allocate(Integer.BYTES + bytes.length)
                .putInt(arity)
                .put(bytes)
                .flip();
    }

    public int arity() {
        return arity;
    }

    /** The row's own array; do not change it. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BinaryRow that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes);
    }
}
