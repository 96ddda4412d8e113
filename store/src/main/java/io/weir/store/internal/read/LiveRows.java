package io.weir.store.internal.read;

import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.LongColumn;
import io.weir.store.internal.file.format.Survivors;
import io.weir.store.internal.merge.Selection;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** Drops the rows that a deletion vector marks, for formats whose readers cannot. One thread only. */
final class LiveRows {
    private final FileScan file;
    private final Survivors survivors;
    private final Batch stored;
    private final LongColumn storedSequences = (LongColumn) Column.of(DataType.BIGINT);
    private final Selection live;

    LiveRows(FileScan file, RoaringBitmap deleted, List<Field> fields) {
        this.file = file;
        survivors = new Survivors(deleted);
        stored = new Batch(fields);
        live = new Selection(stored);
    }

    /** Like {@link FileScan#next}. */
    boolean next(Batch into, LongColumn sequences) {
        into.clear();
        sequences.clear();
        live.clear();
        while (live.size() == 0 && file.next(stored, storedSequences)) {
            select(file.position(), stored.size());
        }
        live.copyRows(into);
        if (storedSequences.size() > 0) {
            live.copy(new Column[] {storedSequences}, sequences);
        }
        return live.size() > 0;
    }

    private void select(long first, int rows) {
        survivors.find(first, rows);
        for (int i = 0; i < survivors.size(); i++) {
            live.add(0, survivors.row(i));
        }
    }
}
