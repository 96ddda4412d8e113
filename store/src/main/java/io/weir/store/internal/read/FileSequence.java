package io.weir.store.internal.read;

import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.Cursor;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.LongColumn;
import io.weir.store.internal.file.format.RowHint;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.TableDir;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads files one after the other, with one open at a time, and leaves out the rows that their vectors mark. */
final class FileSequence implements Cursor {
    private final TableDir dir;
    private final Iterator<Edit.Entry> files;
    private final List<Field> fields;
    private final FileScan.Detail detail;
    private final Map<String, RowHint> hints;
    private final LongColumn unusedSequences = (LongColumn) Column.of(DataType.BIGINT);
    private @Nullable FileScan current;
    private @Nullable LiveRows live;

    FileSequence(TableDir dir, List<Edit.Entry> files, List<Field> fields, FileScan.Detail detail) {
        this(dir, files, fields, detail, Map.of());
    }

    /** Of a file whose name is in {@code hints}, it may leave out the rows that its hint does not need. */
    FileSequence(
            TableDir dir,
            List<Edit.Entry> files,
            List<Field> fields,
            FileScan.Detail detail,
            Map<String, RowHint> hints) {
        this.hints = hints;
        this.dir = dir;
        this.files = files.stream().filter(entry -> !entry.file().isSpent()).iterator();
        this.fields = fields;
        this.detail = detail;
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public boolean next(Batch into) {
        return next(into, unusedSequences);
    }

    boolean next(Batch into, LongColumn sequences) {
        while (current == null || !(live == null ? current.next(into, sequences) : live.next(into, sequences))) {
            close();
            if (!files.hasNext()) {
                into.clear();
                return false;
            }
            Edit.Entry entry = files.next();
            current = new FileScan(
                    dir, entry, fields, detail, hints.getOrDefault(entry.file().name(), RowHint.ALL));
            RoaringBitmap deleted = dir.deletedRows(entry.file());
            live = deleted.isEmpty() || current.leaveOut(deleted) ? null : new LiveRows(current, deleted, fields);
        }
        return true;
    }

    long position() {
        return Objects.requireNonNull(current).position();
    }

    @Override
    public void close() {
        if (current != null) {
            current.close();
            current = null;
        }
    }
}
