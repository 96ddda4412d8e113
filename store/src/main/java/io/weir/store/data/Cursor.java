package io.weir.store.data;

import java.util.List;

/** A finite sequence of rows. One thread only. */
public interface Cursor extends AutoCloseable {
    /** The fields that a batch passed to {@link #next} must have. */
    List<Field> fields();

    /** Refills {@code into} with at least one row; its old contents die here. False at the end. */
    boolean next(Batch into);

    @Override
    void close();
}
