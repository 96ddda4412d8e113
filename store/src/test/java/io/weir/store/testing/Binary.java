package io.weir.store.testing;

import java.util.HexFormat;

/** Bytes with equality. Hex digits sort as unsigned bytes do. */
public record Binary(String hex) implements Comparable<Binary> {
    public static Binary of(byte[] bytes) {
        return new Binary(HexFormat.of().formatHex(bytes));
    }

    public byte[] bytes() {
        return HexFormat.of().parseHex(hex);
    }

    @Override
    public int compareTo(Binary other) {
        return hex.compareTo(other.hex);
    }

    @Override
    public String toString() {
        return "0x" + hex;
    }
}
