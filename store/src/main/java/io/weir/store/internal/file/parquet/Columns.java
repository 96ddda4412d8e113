package io.weir.store.internal.file.parquet;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.ListColumn;
import io.weir.store.data.RowColumn;

/** Measures and walks columns of any layout. */
final class Columns {
    private Columns() {}

    /** A member of a row, or the elements of a list. */
    static Column child(Column parent, int member) {
        return parent instanceof ListColumn list ? list.elements() : ((RowColumn) parent).member(member);
    }

    /** The bytes that some rows take up. */
    static long usedBytes(Column column, int from, int to) {
        if (column instanceof BytesColumn bytes) {
            return 4L * (to - from) + bytes.start(to) - bytes.start(from);
        }
        if (column instanceof ListColumn list) {
            return 4L * (to - from) + usedBytes(list.elements(), list.offsets()[from], list.offsets()[to]);
        }
        if (column instanceof RowColumn row) {
            long sum = 0;
            for (int i = 0; i < memberCount(row); i++) {
                sum += usedBytes(row.member(i), from, to);
            }
            return sum;
        }
        return 8L * (to - from);
    }

    /** Whether a column has {@code size} rows, and everything nested in it has as many as it should. */
    static boolean hasSize(Column column, int size) {
        if (column.size() != size) {
            return false;
        }
        if (column instanceof RowColumn row) {
            for (int i = 0; i < memberCount(row); i++) {
                if (!hasSize(row.member(i), size)) {
                    return false;
                }
            }
        }
        return !(column instanceof ListColumn list) || hasSize(list.elements(), list.offsets()[size]);
    }

    static int countNulls(Column column, int from, int to) {
        int count = 0;
        for (int row = column.nextNull(from); row >= 0 && row < to; row = column.nextNull(row + 1)) {
            count++;
        }
        return count;
    }

    private static int memberCount(RowColumn row) {
        return row.type().fields().size();
    }
}
