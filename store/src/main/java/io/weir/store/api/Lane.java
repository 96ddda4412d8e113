package io.weir.store.api;

/**
 * One of {@code count} parts of a table's changes that can be read independently: the buckets whose number leaves the
 * remainder {@code index}. A key stays in its lane. A table without fixed buckets has only one.
 */
public record Lane(int index, int count) {
    /** The whole table. */
    public static final Lane ALL = new Lane(0, 1);

    public Lane {
        if (index < 0 || index >= count) {
            throw new IllegalArgumentException(
                    "There is no lane %s of %s. Lanes count from 0.".formatted(index, count));
        }
    }
}
