package io.weir.benchmarks;

/** The only source of variety in the workloads. It has no state, so any row can be made again from its numbers. */
final class SplitMix {
    private SplitMix() {}

    /** 64 bits that depend only on a number and a salt below 16. */
    static long bits(long number, int salt) {
        long x = 16 * number + salt + 0x9E3779B97F4A7C15L;
        x = (x ^ (x >>> 30)) * 0xBF58476D1CE4E5B9L;
        x = (x ^ (x >>> 27)) * 0x94D049BB133111EBL;
        return x ^ (x >>> 31);
    }

    /** From 0 up to, but not including, {@code bound}. */
    static int pick(long number, int salt, int bound) {
        return (int) ((bits(number, salt) >>> 1) % bound);
    }

    /** From 0 up to, but not including, 1. */
    static double fraction(long number, int salt) {
        return (bits(number, salt) >>> 11) * 0x1p-53;
    }
}
