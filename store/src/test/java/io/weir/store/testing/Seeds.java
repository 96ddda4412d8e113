package io.weir.store.testing;

import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** The seeds of a random test. {@code -Dweir.seeds=N} runs N of them, and {@code -Dweir.seed=S} only that one. */
public final class Seeds {
    private Seeds() {}

    public static LongStream upTo(int usual) {
        Long only = Long.getLong("weir.seed");
        return only != null ? LongStream.of(only) : LongStream.range(0, Integer.getInteger("weir.seeds", usual));
    }

    /** Generators of neighbouring seeds would begin alike, so the seed is scrambled first. */
    public static Random random(long seed) {
        return new Random(new SplittableRandom(seed).nextLong());
    }

    /** Wraps a failure in what it takes to repeat it. */
    public static AssertionError failure(long seed, Object context, Throwable cause) {
        return new AssertionError("Repeat with -Dweir.seed=%s%n%s%n%s".formatted(seed, context, cause), cause);
    }
}
