package io.weir.store.internal.route;

import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.Version;
import java.util.function.Consumer;

/** Maps key hashes to the buckets of one partition. One thread only. */
sealed interface Assigner extends AutoCloseable permits FixedAssigner, DynamicAssigner {
    int NONE = -1;

    /** The bucket that holds the key, if any does; perhaps {@link #NONE}. */
    int locate(int hash, Version version);

    /** The bucket to write the key to. */
    int assign(int hash, Version version);

    /** An assigner, perhaps this one, for the partition as {@code version} has it. Nothing may be unflushed. */
    Assigner catchUp(Version version, Division division);

    /** Writes the hash indexes that have changed, and hands them over. */
    default void flush(Consumer<Edit> written) {}

    @Override
    default void close() {}
}
