package io.weir.store.internal.merge;

import io.weir.store.data.Batch;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Keeps the columns of a {@link RecordOrder} beside chunks of keys, and sorts each key's records by them. One thread only. */
public final class TieSorter {
    private static final int EMPTY_COLUMN_BYTES = 256;

    private final int[] columns;
    private final List<Field> fields;
    private final RecordOrder order;
    private final List<Batch> chunks = new ArrayList<>();
    private long bytes;

    /** The order is for rows that have {@code all} fields. */
    public TieSorter(RecordOrder order, List<Field> all) {
        this.columns = order.columns();
        this.fields = IntStream.of(columns).mapToObj(all::get).toList();
        this.order = order.overOwnColumns();
    }

    /** Adds {@code count} rows to the last chunk, or to the one after it. */
    public void add(int chunk, Batch rows, int count, IntUnaryOperator which) {
        if (chunk == chunks.size()) {
            chunks.add(new Batch(fields));
            bytes += (long) EMPTY_COLUMN_BYTES * fields.size();
        }

        Batch into = chunks.get(chunk);
        long before = into.usedBytes();
        for (int i = 0; i < count; i++) {
            int row = which.applyAsInt(i);
            for (int column = 0; column < columns.length; column++) {
                into.column(column).appendRange(rows.column(columns[column]), row, row + 1);
            }
        }
        into.endRows(count, RowKind.INSERT);
        bytes += 2 * (into.usedBytes() - before);
    }

    /** An upper bound on the heap that it holds. */
    public long bytes() {
        return bytes;
    }

    /** Sorts stably, among positions that {@link Sorter} has put in key order. */
    public void sort(Sorter.Sorted byKey) {
        IntBinaryOperator byColumns = (left, right) -> order.compare(
                chunks.get(Sorter.chunk(left)), Sorter.row(left), chunks.get(Sorter.chunk(right)), Sorter.row(right));

        int[] spare = new int[byKey.positions().length];
        int first = byKey.repeated().nextSetBit(0);
        while (first >= 0) {
            int end = byKey.repeated().nextClearBit(first) + 1;
            RecordOrder.mergeSort(byKey.positions(), spare, first, end, byColumns);
            first = byKey.repeated().nextSetBit(end);
        }
    }
}
