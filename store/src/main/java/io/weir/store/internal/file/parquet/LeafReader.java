package io.weir.store.internal.file.parquet;

import io.weir.store.data.Column;
import io.weir.store.data.ListColumn;
import io.weir.store.data.RowColumn;
import io.weir.store.internal.file.format.Survivors;
import java.io.IOException;
import java.util.Objects;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/** Reads one leaf, a page at a time, into its column and into the lists and rows above it that it builds. */
final class LeafReader {
    private final Leaf leaf;
    private final Levels definitions;
    private final Levels repetitions;

    /** Null if only the levels are wanted. */
    private final @Nullable ValueDecoder values;

    private @Nullable PageReader pages;
    private int entries;
    private int position;
    private int rowsLeft;

    /** The next row, counted from the first of the group. */
    private long row;

    LeafReader(Leaf leaf) {
        this.leaf = leaf;
        this.definitions = new Levels(leaf.node().definition());
        this.repetitions = new Levels(leaf.node().repetition());
        this.values = leaf.type().isNested() ? null : ValueDecoder.of(leaf);
    }

    Leaf leaf() {
        return leaf;
    }

    /** Moves to the start of a row group, of which it will read the {@code chosen} pages, or all if that is null. */
    void open(FileSource file, RowGroup rowGroup, int readAhead, ChunkBytes.@Nullable Pages chosen) {
        ColumnMetaData chunk = leaf.chunkIn(rowGroup).getMeta_data();
        pages = new PageReader(chunk, new ChunkBytes(file, chunk, readAhead, chosen));
        position = entries;
        row = 0;
        if (values != null) {
            values.dropDictionary();
        }
    }

    boolean isAtEndOfChunk() {
        return position == entries && !pages().hasNext();
    }

    /** Moves forward to a row of the group. */
    void seek(long target, Scratch scratch) throws IOException {
        while (row < target) {
            if (position == entries) {
                nextPage(scratch);
            }
            int rows = (int) Math.min(rowsLeft, target - row);
            passUpTo(repetitions.skipRows(rows, position, entries));
            rowsLeft -= rows;
            row += rows;
            while (goesOnInNextPage()) {
                nextPage(scratch);
                passUpTo(repetitions.skipRows(0, 0, entries));
            }
        }
    }

    /** How many rows begin in the rest of the current page, after moving to one where at least one does. */
    int rowsInPage(Scratch scratch) throws IOException {
        while (position == entries) {
            nextPage(scratch);
        }
        Malformed.unless(repetitions.get(position) == 0, "a column begins in the middle of a row");
        return rowsLeft;
    }

    /** About how many bytes the page's next rows take up in memory. */
    long byteLength(int rows) {
        int end = repetitions.skipRows(rows, position, entries);
        int count = definitions.count(leaf.node().definition(), position, end);
        long nullsAndOffsets = 8L * (end - position - count) + (leaf.holdsBytes() ? 4L * count : 0);
        return nullsAndOffsets + (values == null || count == 0 ? 0 : values.byteLength(count));
    }

    /** Appends at most {@link #rowsInPage} rows to the leaf's top-level column among {@code into}. */
    void read(Column[] into, int rows, Scratch scratch) throws IOException {
        readRows(leaf.columns(into[leaf.field()]), rows, scratch);
    }

    /** Like {@link #read}, but leaves out the deleted rows. */
    void readSurvivors(Column[] into, Survivors kept, Scratch scratch) throws IOException {
        if (values != null && leaf.path().size() == 1 && definitions.isAllMax()) {
            values.readSurvivors(into[leaf.field()], kept);
            position += kept.stretch();
            rowsLeft -= kept.stretch();
            row += kept.stretch();
            return;
        }
        Column[] columns = leaf.columns(into[leaf.field()]);
        for (int run = 0; run < kept.runCount(); run++) {
            if (kept.keptIn(run) > 0) {
                readRows(columns, kept.keptIn(run), scratch);
            }
            seek(row + kept.deletedAfter(run), scratch);
        }
    }

    /** Hands its memory on to other work, after the last row. */
    void giveBack() {
        definitions.giveBack();
        repetitions.giveBack();
        if (values != null) {
            values.giveBack();
        }
    }

    private void readRows(Column[] columns, int rows, Scratch scratch) throws IOException {
        readUpTo(repetitions.skipRows(rows, position, entries), columns);
        rowsLeft -= rows;
        row += rows;
        while (goesOnInNextPage()) {
            nextPage(scratch);
            readUpTo(repetitions.skipRows(0, 0, entries), columns);
        }
    }

    /** The format lets a row's lists go on in the next page. */
    private boolean goesOnInNextPage() {
        return leaf.node().repetition() > 0 && position == entries && pages().hasNext();
    }

    private void passUpTo(int end) {
        int count = definitions.count(leaf.node().definition(), position, end);
        if (values != null && count > 0) {
            values.skip(count);
        }
        position = end;
    }

    private void nextPage(Scratch scratch) throws IOException {
        ByteSink buffer = values == null ? scratch.page : values.pageBuffer(scratch);
        PageReader.Page page = pages().next(leaf.node(), buffer, scratch);
        row = Math.max(row, pages().firstRow());
        position = 0;
        entries = page.isDictionary() ? 0 : page.entries();
        repetitions.load(page.repetitions(), entries);
        definitions.load(page.definitions(), entries);
        rowsLeft = repetitions.count(0, 0, entries);
        int count = definitions.count(leaf.node().definition(), 0, entries);
        if (values != null && page.isDictionary()) {
            values.loadDictionary(page.values(), page.entries());
        } else if (values != null && count > 0) {
            values.loadPage(page.encoding(), page.values(), count, scratch);
        }
    }

    private void readUpTo(int end, Column[] columns) {
        for (int i = leaf.shared(); i < columns.length; i++) {
            Step step = leaf.path().get(i);
            if (columns[i] instanceof ListColumn list) {
                buildLists(step, list, end);
            } else if (columns[i] instanceof RowColumn members) {
                buildRows(step, members, end);
            } else {
                readValues(step, columns[i], end);
            }
        }
        position = end;
    }

    private void buildLists(Step step, ListColumn list, int end) {
        for (int entry = position; entry < end; entry++) {
            int definition = definitions.get(entry);
            int repetition = repetitions.get(entry);
            if (step.beginsRow(definition, repetition)) {
                list.endList(list.offsets()[list.size()]);
                if (definition < step.defined()) {
                    list.markNull(list.size() - 1);
                }
            }
            if (step.beginsElement(definition, repetition)) {
                list.offsets()[list.size()]++;
            }
        }
    }

    private void buildRows(Step step, RowColumn row, int end) {
        for (int entry = position; entry < end; entry++) {
            int definition = definitions.get(entry);
            if (step.beginsRow(definition, repetitions.get(entry))) {
                row.endRows(1);
                if (definition < step.defined()) {
                    row.markNull(row.size() - 1);
                }
            }
        }
    }

    private void readValues(Step step, Column column, int end) {
        ValueDecoder decoder = Objects.requireNonNull(values);
        for (int entry = position; entry < end; ) {
            int gap = definitions.nextBelowMax(entry, end);
            if (gap > entry) {
                decoder.read(column, gap - entry);
            }
            if (gap < end && definitions.get(gap) >= step.present()) {
                column.appendNull();
            }
            entry = gap + 1;
        }
    }

    private PageReader pages() {
        return Objects.requireNonNull(pages);
    }
}
