package io.weir.store.internal.memory;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.ListColumn;
import io.weir.store.data.LongColumn;
import io.weir.store.data.RowColumn;

/** Measures the heap that columns hold. */
public final class Footprint {
    private Footprint() {}

    /** The bytes of the arrays behind a column, however few rows it has. */
    public static long of(Column column) {
        if (column instanceof BytesColumn bytes) {
            return 4L * bytes.offsets().length + bytes.bytes().length;
        }
        if (column instanceof ListColumn list) {
            return 4L * list.offsets().length + of(list.elements());
        }
        if (column instanceof RowColumn row) {
            long sum = 0;
            for (int i = 0; i < row.type().fields().size(); i++) {
                sum += of(row.member(i));
            }
            return sum;
        }
        return 8L * ((LongColumn) column).values().length;
    }
}
