package io.weir.store.internal.file.parquet;

import io.weir.store.data.Column;
import io.weir.store.internal.file.format.Survivors;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Decodes some fields of some row groups: all their rows, or the chosen ones. It holds one page of each leaf. */
final class RowStream {
    private static final long CALL_BYTES = 4 << 20;
    private static final int MIN_COLUMN_READ_AHEAD = 4 << 10;

    private final FileSource file;
    private final List<RowGroup> rowGroups;
    private final List<Layout.Missing> missing;
    private final List<LeafReader> leaves;
    private final int fieldCount;
    private final Chooser chooser;
    private int nextRowGroup;
    private long groupStart;
    private long groupRows;

    /** Of the current group, or null for all. */
    private @Nullable BitSet chosen;

    /** The next row in the current group, and where the rows that follow it without a gap end. */
    private long row;

    private long rangeEnd;

    private @Nullable Survivors survivors;
    /** The rows that were passed over since the last {@link #skip}. */
    private long passed;

    /** Picks the rows to read, one group after the other. */
    @FunctionalInterface
    interface Chooser {
        Chooser ALL = (group, firstRow) -> null;

        /** Rows counted from the group's first, or null for all. */
        @Nullable
        BitSet rowsOf(RowGroup group, long firstRow) throws IOException;
    }

    RowStream(FileSource file, List<RowGroup> rowGroups, Layout layout, int fieldCount, Chooser chooser) {
        this.file = file;
        this.rowGroups = rowGroups;
        this.missing = layout.missing();
        this.leaves = layout.leaves().stream().map(LeafReader::new).toList();
        this.fieldCount = fieldCount;
        this.chooser = chooser;
    }

    /** Before the first read, names rows that no read returns. */
    void leaveOut(RoaringBitmap deleted) {
        survivors = new Survivors(deleted);
    }

    /** Moves to the next chosen row, or to the end, and returns how many rows were passed over since the last call. */
    long skip() throws IOException {
        toChosenRow();
        long rows = passed;
        passed = 0;
        return rows;
    }

    /**
     * Appends rows that follow each other in the file, but for deleted ones. Where rows are chosen, it must follow a {@link
     * #skip}. Returns 0 only at the end.
     */
    int read(Column[] into, int maxRows) throws IOException {
        int[] sizes = new int[fieldCount];
        Arrays.setAll(sizes, i -> into[i].size());
        int rows = readAtLeastOne(into, maxRows);
        missing.forEach(field -> appendNulls(field, into, rows));
        for (int i = 0; i < fieldCount; i++) {
            Malformed.unless(Columns.hasSize(into[i], sizes[i] + rows), "the parts of a nested column disagree");
        }
        return rows;
    }

    private int readAtLeastOne(Column[] into, int maxRows) throws IOException {
        try (Scratch scratch = Scratch.borrow()) {
            int rows = readLeaves(into, maxRows, scratch);
            while (rows == 0 && survivors != null && toChosenRow()) {
                rows = readLeaves(into, maxRows, scratch);
            }
            return rows;
        }
    }

    /** False at the end. */
    private boolean toChosenRow() throws IOException {
        long before = groupStart + row;
        while (row == rangeEnd && (row < groupRows || openNextGroup())) {
            BitSet rows = chosen;
            int start = rows == null ? 0 : rows.nextSetBit((int) row);
            row = start < 0 ? groupRows : start;
            rangeEnd = rows == null || start < 0 ? groupRows : rows.nextClearBit(start);
        }
        passed += groupStart + row - before;
        return row < rangeEnd;
    }

    /** Goes through at most {@code maxRows} rows, and returns how many of them it has appended. */
    private int readLeaves(Column[] into, int maxRows, Scratch scratch) throws IOException {
        int appended = 0;
        int done = 0;
        long room = CALL_BYTES;
        while (done < maxRows && hasRows()) {
            int available = rowsInAllPages((int) Math.min(maxRows - done, rangeEnd - row), scratch);
            int rows = available;
            long bytes = byteLength(rows);
            while (bytes > room && rows > 1) {
                rows /= 2;
                bytes = byteLength(rows);
            }
            if (bytes > room && done > 0) {
                break;
            }
            appended += readRows(into, rows, scratch);
            done += rows;
            room -= bytes;
            if (rows < available) {
                break;
            }
        }
        return appended;
    }

    /** Where every row is read there are no gaps, so one call may go on into the next group. */
    private boolean hasRows() throws IOException {
        return row < rangeEnd || (chooser.equals(Chooser.ALL) && toChosenRow());
    }

    private boolean openNextGroup() throws IOException {
        if (nextRowGroup == rowGroups.size()) {
            leaves.forEach(LeafReader::giveBack);
            return false;
        }
        RowGroup group = rowGroups.get(nextRowGroup++);
        groupStart += groupRows;
        groupRows = group.getNum_rows();
        Malformed.unless(groupRows >= 0, "a row count is negative");
        row = 0;
        BitSet rows = groupRows == 0 ? new BitSet() : chooser.rowsOf(group, groupStart);
        chosen = rows == null || (groupRows > 0 && rows.cardinality() == groupRows) ? null : rows;
        if (rows == null || !rows.isEmpty()) {
            openLeaves(group);
        }
        return true;
    }

    private void openLeaves(RowGroup group) throws IOException {
        int readAhead = Math.max(MIN_COLUMN_READ_AHEAD, file.readAhead() / Math.max(1, leaves.size()));
        PageIndexes indexes = new PageIndexes(file, group);
        for (LeafReader leaf : leaves) {
            leaf.open(file, group, readAhead, chosen == null ? null : indexes.pagesWith(leaf.leaf(), chosen));
        }
    }

    private int rowsInAllPages(int atMost, Scratch scratch) throws IOException {
        int rows = atMost;
        for (LeafReader leaf : leaves) {
            leaf.seek(row, scratch);
            rows = Math.min(rows, leaf.rowsInPage(scratch));
        }
        return rows;
    }

    private long byteLength(int rows) {
        long bytes = 0;
        for (LeafReader leaf : leaves) {
            bytes += leaf.byteLength(rows);
        }
        return bytes;
    }

    /** Returns how many of the rows are not deleted. */
    private int readRows(Column[] into, int rows, Scratch scratch) throws IOException {
        if (survivors != null) {
            survivors.find(groupStart + row, rows);
        }
        Survivors some = survivors == null || survivors.size() == rows ? null : survivors;
        row += rows;
        for (LeafReader leaf : leaves) {
            if (some == null) {
                leaf.read(into, rows, scratch);
            } else {
                leaf.readSurvivors(into, some, scratch);
            }
            Malformed.unless(row < groupRows || leaf.isAtEndOfChunk(), "a column has too many values");
        }
        int kept = some == null ? rows : some.size();
        passed += rows - kept;
        return kept;
    }

    private static void appendNulls(Layout.Missing field, Column[] into, int rows) {
        Column parent = null;
        for (Step step : field.parent()) {
            parent = parent == null ? into[step.member()] : Columns.child(parent, step.member());
        }
        Column column = parent == null ? into[field.member()] : Columns.child(parent, field.member());
        int size = parent == null ? column.size() + rows : parent.size();
        while (column.size() < size) {
            column.appendNull();
        }
    }
}
