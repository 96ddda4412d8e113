package io.weir.store.internal.file.parquet;

import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.internal.file.format.ColumnBounds;
import io.weir.store.internal.memory.Footprint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts one top-level column into pages, keeping back rows that are too few for one. */
final class FieldWriter {
    static final int PAGE_ROWS = 8192;
    private static final int PAGE_BYTES = 512 << 10;

    private final DataType type;
    private final List<Leaf> leaves;
    private final ParquetConfig config;
    private final HeldPages held;
    private final List<ChunkWriter> chunks = new ArrayList<>();
    private @Nullable Column pending;
    private @Nullable Range range;
    private long nulls;

    FieldWriter(DataType type, List<Leaf> leaves, ParquetConfig config, HeldPages held) {
        this.type = type;
        this.leaves = leaves;
        this.config = config;
        this.held = held;
    }

    void write(Column column, int from, int to) {
        nulls += type.nullable() ? Columns.countNulls(column, from, to) : 0;
        int start = from;
        while (start < to) {
            int waiting = pending == null ? 0 : pending.size();
            int end = endOfPage(column, start, Math.min(to, start + PAGE_ROWS - waiting));
            if (waiting == 0 && isHalfPage(column, start, end)) {
                addPage(column, start, end);
            } else {
                keep(column, start, end, end < to);
            }
            start = end;
        }
    }

    /** Takes as many of the rows as the page has bytes left for, to within a half, but at least one. */
    private int endOfPage(Column column, int from, int to) {
        long room = PAGE_BYTES - pendingBytes();
        int count = to - from;
        while (count > 1 && Columns.usedBytes(column, from, from + count) > room) {
            count /= 2;
        }
        return from + count;
    }

    /** Half a page is worth encoding where it lies, which saves copying it. */
    private static boolean isHalfPage(Column column, int from, int to) {
        return to - from >= PAGE_ROWS / 2 || Columns.usedBytes(column, from, to) >= PAGE_BYTES / 2;
    }

    private void keep(Column column, int from, int to, boolean fillsPage) {
        if (pending == null) {
            pending = Column.of(type);
        }
        pending.appendRange(column, from, to);
        if (fillsPage || pending.size() >= PAGE_ROWS || pending.usedBytes() >= PAGE_BYTES) {
            addPendingPage();
        }
    }

    private void addPendingPage() {
        if (pending != null && pending.size() > 0) {
            addPage(pending, 0, pending.size());
            pending.clear();
            if (Footprint.of(pending) > 4L * PAGE_BYTES) {
                pending = null;
            }
        }
    }

    private void addPage(Column column, int from, int to) {
        if (chunks.isEmpty()) {
            leaves.forEach(leaf -> chunks.add(new ChunkWriter(leaf, config, held)));
        }
        try (Scratch scratch = Scratch.borrow()) {
            for (ChunkWriter chunk : chunks) {
                chunk.addPage(column, from, to, scratch);
            }
        }
    }

    /** Encodes the rows that were kept back. */
    void endPages() {
        addPendingPage();
        pending = null;
    }

    /** Adds the chunks to the file's current row group, after {@link #endPages}, and lets go of them. */
    void writeTo(FileSink file, Scratch scratch) {
        for (ChunkWriter chunk : chunks) {
            chunk.writeTo(file, scratch);
            Range chunkRange = chunk.range();
            if (chunkRange != null && !type.isNested()) {
                range = chunkRange.union(range);
            }
        }
        chunks.clear();
    }

    ColumnBounds bounds() {
        return new ColumnBounds(range == null ? Column.of(type) : range.toColumn(), nulls);
    }

    long pendingBytes() {
        return pending == null ? 0 : pending.usedBytes();
    }

    long encodedBytes() {
        long bytes = 0;
        for (int i = 0; i < chunks.size(); i++) {
            bytes += chunks.get(i).encodedBytes();
        }
        return bytes;
    }

    long retainedBytes() {
        long bytes = pending == null ? 0 : Footprint.of(pending);
        for (int i = 0; i < chunks.size(); i++) {
            bytes += chunks.get(i).retainedBytes();
        }
        return bytes;
    }
}
