package io.weir.store.internal.write;

import io.weir.store.internal.key.RowPacker;
import io.weir.store.internal.key.RowUnpacker;
import io.weir.store.internal.lookup.Probe;

/** What the buffers of one table share while they take rows in. One thread only. */
final class Intake {
    final RowPacker packer = new RowPacker();
    final RowUnpacker unpacker = new RowUnpacker();
    final Probe probe = new Probe();
    /** The rows left out as repeats. */
    long duplicates;

    private int[] rows = new int[0];

    /** An array for at least this many row numbers, valid until the next call. */
    int[] rows(int count) {
        rows = rows.length < count ? new int[count] : rows;
        return rows;
    }
}
