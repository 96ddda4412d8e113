package io.weir.store.internal.memory;

import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Arrays from the {@link Spares}. Their content is undefined. They may be up to a quarter longer than asked, unless that is
 * a power of two. Small and very large ones are simply new. Thread-safe.
 */
public final class SpareArrays {
    /** For bytes that are held end to end. With one size, a flush can use the blocks that a buffer has left. */
    public static final int BLOCK_BYTES = 64 << 10;

    private static final int SMALLEST_BYTES = 8 << 10;

    private SpareArrays() {}

    private record Kind(Class<?> type, long bytes) {}

    public static byte[] bytes(int length) {
        return take(byte[].class, Byte.BYTES, length, byte[]::new);
    }

    /** The first {@code length} are zero. */
    public static long[] zeros(int length) {
        long[] array = longs(length);
        Arrays.fill(array, 0, length, 0);
        return array;
    }

    /** Exchanges the array for one of twice the length, which begins with its content. */
    public static int[] doubled(int[] array) {
        int[] longer = ints(2 * array.length);
        System.arraycopy(array, 0, longer, 0, array.length);
        giveBack(array);
        return longer;
    }

    public static long[] doubled(long[] array) {
        long[] longer = longs(2 * array.length);
        System.arraycopy(array, 0, longer, 0, array.length);
        giveBack(array);
        return longer;
    }

    /** The array if it is long enough. If not, it is exchanged for another, and its content is lost. */
    public static int[] atLeast(int[] array, int length) {
        if (array.length >= length) {
            return array;
        }
        int[] longer = ints(length);
        giveBack(array);
        return longer;
    }

    public static long[] atLeast(long[] array, int length) {
        if (array.length >= length) {
            return array;
        }
        long[] longer = longs(length);
        giveBack(array);
        return longer;
    }

    /** Nothing may touch the array afterwards. Returns an empty one, to put in its place. */
    public static byte[] giveBack(byte[] array) {
        give(array, array.length);
        return new byte[0];
    }

    public static int[] giveBack(int[] array) {
        give(array, (long) Integer.BYTES * array.length);
        return new int[0];
    }

    public static long[] giveBack(long[] array) {
        give(array, (long) Long.BYTES * array.length);
        return new long[0];
    }

    private static int[] ints(int length) {
        return take(int[].class, Integer.BYTES, length, int[]::new);
    }

    private static long[] longs(int length) {
        return take(long[].class, Long.BYTES, length, long[]::new);
    }

    private static <A> A take(Class<A> type, int width, int length, IntFunction<A> maker) {
        if (!isKept((long) width * length)) {
            return maker.apply(length);
        }
        int rounded = rounded(length);
        return Spares.SHARED.take(new Kind(type, (long) width * rounded), type).orElseGet(() -> maker.apply(rounded));
    }

    private static void give(Object array, long bytes) {
        if (isKept(bytes) && rounded((int) bytes) == bytes) {
            Spares.SHARED.give(new Kind(array.getClass(), bytes), array, bytes);
        }
    }

    /** With few lengths, what is given back is likely to be asked for again. */
    private static int rounded(int length) {
        int step = Integer.highestOneBit(length) / 4;
        return (length + step - 1) / step * step;
    }

    private static boolean isKept(long bytes) {
        return bytes >= SMALLEST_BYTES && bytes <= Spares.LARGEST_BYTES;
    }
}
