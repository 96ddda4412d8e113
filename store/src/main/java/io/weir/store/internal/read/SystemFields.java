package io.weir.store.internal.read;

import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import java.util.List;

/** The columns that precede the table's own in each file of a keyed table. */
public final class SystemFields {
    public static final Field SEQUENCE =
            new Field(Integer.MAX_VALUE - 1, "_SEQUENCE_NUMBER", DataType.BIGINT.notNull());
    public static final Field KIND = new Field(Integer.MAX_VALUE - 2, "_VALUE_KIND", DataType.TINYINT.notNull());
    public static final List<Field> ALL = List.of(SEQUENCE, KIND);

    private SystemFields() {}
}
