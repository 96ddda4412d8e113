package io.weir.cli.internal.print;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints rows of fixed fields, in bounded memory. One thread only. */
public interface RowPrinter extends AutoCloseable {
    /** Prints a row of values as {@link io.weir.store.data.Column#get} returns them. */
    void print(List<? extends @Nullable Object> row) throws IOException;

    /** Shows every row printed so far. */
    void flush() throws IOException;

    /** Flushes, and leaves the writer open. */
    @Override
    default void close() throws IOException {
        flush();
    }
}
