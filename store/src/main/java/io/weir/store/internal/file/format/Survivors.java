package io.weir.store.internal.file.format;

import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Those of a stretch of a file's rows that are not deleted, counted from the stretch's first. Reused. */
public final class Survivors {
    private final PeekableIntIterator deleted;
    private int[] rows = new int[0];
    private int size;
    private int stretch;
    /** Pairs of a number of survivors that are neighbours, and of the deleted rows after them. Only the first can be 0. */
    private int[] runs = new int[0];

    private int runCount;

    public Survivors(RoaringBitmap deleted) {
        this.deleted = deleted.getIntIterator();
    }

    /** Moves forward to the stretch that begins at this place in the file. */
    public void find(long first, int count) {
        if (rows.length < count) {
            rows = new int[count];
            runs = new int[count + 2];
        }
        stretch = count;
        size = 0;
        runCount = 0;
        deleted.advanceIfNeeded((int) first);
        for (int row = 0; row < count; runCount++) {
            int start = row;
            int gap = nextDeleted(first);
            while (row < gap) {
                rows[size++] = row++;
            }
            while (row < count && nextDeleted(first) == row) {
                deleted.next();
                row++;
            }
            runs[2 * runCount] = gap - start;
            runs[2 * runCount + 1] = row - gap;
        }
    }

    public int size() {
        return size;
    }

    /** The rows of the stretch, deleted or not. */
    public int stretch() {
        return stretch;
    }

    public int row(int index) {
        return rows[index];
    }

    public int runCount() {
        return runCount;
    }

    public int keptIn(int run) {
        return runs[2 * run];
    }

    public int deletedAfter(int run) {
        return runs[2 * run + 1];
    }

    private int nextDeleted(long first) {
        return deleted.hasNext()
                ? (int) Math.min(stretch, Integer.toUnsignedLong(deleted.peekNext()) - first)
                : stretch;
    }
}
