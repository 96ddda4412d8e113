package io.weir.store.internal.write;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.LongColumn;
import io.weir.store.data.RowKind;
import io.weir.store.internal.key.RowUnpacker;
import io.weir.store.internal.lookup.PackedRun;
import io.weir.store.internal.merge.Keep;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.merge.Selection;
import io.weir.store.internal.merge.Sorter;
import java.util.BitSet;

/** Reads a sorted buffer: all its records, or each key's last. */
final class BufferScan implements Run, PackedRun {
    private final BytesColumn[] keys;
    private final LongColumn[] addresses;
    private final RowPages pages;
    private final int[] order;
    private final BitSet leftOut;
    private final long sequence;

    private final RowUnpacker unpacker = new RowUnpacker();
    private final Selection selection = new Selection();
    private final LongColumn selected = (LongColumn) Column.of(DataType.BIGINT);
    private int next;

    BufferScan(
            BytesColumn[] keys,
            LongColumn[] addresses,
            RowPages pages,
            Sorter.Sorted sorted,
            Keep keep,
            long sequence) {
        this.keys = keys;
        this.addresses = addresses;
        this.pages = pages;
        this.order = sorted.positions();
        this.leftOut = keep == Keep.NEWEST ? sorted.repeated() : new BitSet();
        this.sequence = sequence;
    }

    @Override
    public boolean next(Records into) {
        into.clear();
        select((long) Long.BYTES * into.rows().fields().size());

        for (int i = 0; i < selected.size(); i++) {
            pages.read(selected.getLong(i), unpacker, into.rows());
        }
        unpacker.flush(into.rows());
        selection.copy(keys, into.keys());
        into.number(sequence);
        return into.size() > 0;
    }

    @Override
    public boolean nextKeys(BytesColumn into) {
        into.clear();
        select(0);
        selection.copy(keys, into);
        return into.size() > 0;
    }

    @Override
    public RowKind kind(int row) {
        return RowPages.kind(selected.getLong(row));
    }

    @Override
    public byte[] bytes(int row) {
        return pages.page(selected.getLong(row));
    }

    @Override
    public int offset(int row) {
        return RowPages.offset(selected.getLong(row));
    }

    @Override
    public int length(int row) {
        return pages.length(selected.getLong(row));
    }

    /** Small numbers and nulls take more room in a column than in a page, by at most {@code rowOverhead}. */
    private void select(long rowOverhead) {
        selection.clear();
        selected.clear();

        long bytes = 0;
        for (; next < order.length && selection.size() < Records.STEP_ROWS && bytes < Records.STEP_BYTES; next++) {
            next = leftOut.nextClearBit(next);
            int position = order[next];
            long address = addresses[Sorter.chunk(position)].getLong(Sorter.row(position));
            selection.add(Sorter.chunk(position), Sorter.row(position));
            selected.append(address);
            bytes += pages.length(address) + rowOverhead;
        }
    }
}
