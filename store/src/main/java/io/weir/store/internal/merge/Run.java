package io.weir.store.internal.merge;

/** Records in key order. One thread only. */
public interface Run extends AutoCloseable {
    /** Refills {@code into} with at least one record. False at the end. */
    boolean next(Records into);

    @Override
    default void close() {}
}
