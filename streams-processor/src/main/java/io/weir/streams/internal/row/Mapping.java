package io.weir.streams.internal.row;

import io.weir.store.data.Column;
import io.weir.store.data.Field;
import java.util.List;

/** How values of one Java type become rows. Thread-safe. */
public interface Mapping<V> {
    /** The columns that a new table gets. */
    List<Field> fields();

    /** A writer for one thread, to columns that have the names of {@link #fields} and a table's types. */
    Writer<V> writer(List<Field> stored, Column[] into);

    /** Appends rows. */
    @FunctionalInterface
    interface Writer<V> {
        /**
         * Appends a value to each column, or throws and may have appended to some.
         *
         * @throws IllegalArgumentException if the value does not fit; the message does not quote it
         */
        void append(V value);
    }
}
