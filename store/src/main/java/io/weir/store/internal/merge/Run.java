package io.weir.store.internal.merge;

import io.weir.store.data.Field;
import java.util.List;
import java.util.function.Consumer;

/** Records in key order. One thread only. */
public interface Run extends AutoCloseable {
    /** Refills {@code into} with at least one record. False at the end. */
    boolean next(Records into);

    /** Hands the rest to {@code action}, a step at a time. It may not keep them. */
    default void forEach(List<Field> fields, Consumer<Records> action) {
        Records records = Records.borrow(fields);
        while (next(records)) {
            action.accept(records);
        }
        records.giveBack();
    }

    @Override
    default void close() {}
}
