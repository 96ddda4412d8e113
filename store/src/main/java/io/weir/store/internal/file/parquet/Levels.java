package io.weir.store.internal.file.parquet;

import io.weir.store.internal.memory.SpareArrays;

/** The definition or repetition levels of one page. */
final class Levels {
    private final int max;
    private int[] levels = new int[0];

    /** Whether every level is the highest, as in a page without nulls. They are then not decoded. */
    private boolean allMax;

    Levels(int max) {
        this.max = max;
    }

    void load(ByteSource in, int count) {
        int width = BitPacking.width(max);
        allMax = max == 0 || count == 0 || Rle.isRun(in, max, count, width);
        if (!allMax) {
            levels = SpareArrays.atLeast(levels, count);
            Rle.decode(in, width, levels, count);
        }
    }

    void giveBack() {
        levels = SpareArrays.giveBack(levels);
    }

    int get(int entry) {
        return allMax ? max : levels[entry];
    }

    /** Whether the page is known to have only the highest level. */
    boolean isAllMax() {
        return allMax;
    }

    /** How many of the entries have this level. */
    int count(int level, int from, int to) {
        if (allMax) {
            return level == max ? to - from : 0;
        }
        int count = 0;
        for (int i = from; i < to; i++) {
            // Without a branch, which scattered nulls would have mispredicted.
            count += ((levels[i] ^ level) - 1) >>> 31;
        }
        return count;
    }

    /** The first entry from {@code from} whose level is not the highest, or {@code to}. */
    int nextBelowMax(int from, int to) {
        int entry = allMax ? to : from;
        while (entry < to && levels[entry] == max) {
            entry++;
        }
        return entry;
    }

    /** Of repetition levels: steps over so many beginnings of rows, and returns the next one, or {@code to}. */
    int skipRows(int rows, int from, int to) {
        if (allMax) {
            return max == 0 ? Math.min(to, from + rows) : to;
        }
        int left = rows;
        for (int entry = from; entry < to; entry++) {
            if (levels[entry] == 0 && left-- == 0) {
                return entry;
            }
        }
        return to;
    }
}
