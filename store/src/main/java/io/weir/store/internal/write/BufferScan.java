package io.weir.store.internal.write;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.internal.merge.Keep;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.merge.Selection;
import io.weir.store.internal.merge.Sorter;
import java.util.List;

/** Reads a sorted buffer: all its records, or each key's last. */
final class BufferScan implements Run {
    private final BytesColumn[] keys;
    private final long[] rowBytes;
    private final Selection selection;
    private final int[] order;
    private final boolean lastOnly;
    private final long sequence;
    private int next;

    BufferScan(List<Records> chunks, int[] order, Keep keep, long sequence) {
        this.keys = chunks.stream().map(Records::keys).toArray(BytesColumn[]::new);
        this.rowBytes = chunks.stream()
                .mapToLong(chunk -> chunk.rows().usedBytes() / Math.max(1, chunk.size()))
                .toArray();
        this.selection = new Selection(chunks.stream().map(Records::rows).toArray(Batch[]::new));
        this.order = order;
        this.lastOnly = keep == Keep.NEWEST;
        this.sequence = sequence;
    }

    @Override
    public boolean next(Records into) {
        into.clear();
        selection.clear();
        long bytes = 0;
        while (next < order.length && selection.size() < Records.STEP_ROWS && bytes < Records.STEP_BYTES) {
            int position = order[next++];
            if (!lastOnly || next == order.length || Sorter.compare(keys, position, order[next]) != 0) {
                selection.add(Sorter.chunk(position), Sorter.row(position));
                bytes += rowBytes[Sorter.chunk(position)];
            }
        }
        selection.copyRows(into.rows());
        selection.copy(keys, into.keys());
        into.number(sequence);
        return into.size() > 0;
    }
}
