package io.weir.store.internal.lookup;

import io.weir.store.data.BytesColumn;
import io.weir.store.internal.key.SortKeys;
import java.util.Arrays;

/**
 * Keys to find together, and then their records. A search takes all of them through each step before the next, so that
 * its waits for memory overlap. Reused, and valid as long as the prober that searched. One thread only.
 */
public final class Probe {
    private BytesColumn keys = SortKeys.newColumn();
    private int size;
    private int[] rows = new int[0];
    private long[] hashes = new long[0];

    private IndexedFile[] files = new IndexedFile[0];
    private Segment[] segments = new Segment[0];
    private int[] entries = new int[0];
    /** The keys that may be in the run which is being searched. */
    private int[] candidates = new int[0];

    /** Tests a key, given its row and its hash. */
    @FunctionalInterface
    public interface KeyTest {
        boolean holds(int row, long hash);
    }

    /** Starts afresh, for rows of this column. */
    public void clear(BytesColumn newKeys) {
        keys = newKeys;
        size = 0;
    }

    /** Starts afresh with all these keys. */
    public Probe of(BytesColumn all) {
        clear(all);
        for (int row = 0; row < all.size(); row++) {
            add(row);
        }
        return this;
    }

    public void add(int row) {
        if (size == rows.length) {
            grow(Math.max(16, 2 * size));
        }
        rows[size] = row;
        hashes[size] = SortKeys.hash(keys, row);
        entries[size++] = Segment.ABSENT;
    }

    /** Only before a search. */
    public void removeIf(KeyTest test) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (!test.holds(rows[i], hashes[i])) {
                rows[kept] = rows[i];
                hashes[kept++] = hashes[i];
            }
        }
        size = kept;
    }

    public int size() {
        return size;
    }

    /** How many of the keys are not found. */
    public int missing() {
        int count = 0;
        for (int i = 0; i < size; i++) {
            count += isFound(i) ? 0 : 1;
        }
        return count;
    }

    public int row(int index) {
        return rows[index];
    }

    public long hash(int index) {
        return hashes[index];
    }

    public boolean isFound(int index) {
        return entries[index] != Segment.ABSENT;
    }

    /** Points {@code hit} at the record that decides a key, if it has any. It may be a retraction. */
    public boolean get(int index, Hit hit) {
        if (isFound(index)) {
            hit.set(segments[index], entries[index]);
            files[index].claim(hit);
        }
        return isFound(index);
    }

    /** Searches a sorted run for the keys that are not yet found. */
    void search(IndexedFile[] run) {
        int count = passBloomFilters(findSegments(run, findFiles(run)));
        for (int c = 0; c < count; c++) {
            int i = candidates[c];
            entries[i] = segments[i].likelyEntry(hashes[i]);
        }
        for (int c = 0; c < count; c++) {
            int i = candidates[c];
            if (isFound(i) && !segments[i].hasKey(entries[i], keys, rows[i])) {
                entries[i] = segments[i].find(keys, rows[i], hashes[i]);
            }
        }
        for (int c = 0; c < count; c++) {
            int i = candidates[c];
            if (isFound(i) && files[i].hasMarks() && files[i].isMarked(segments[i].position(entries[i]))) {
                entries[i] = Segment.ABSENT;
            }
        }
    }

    private int findFiles(IndexedFile[] run) {
        int count = 0;
        for (int i = 0; i < size; i++) {
            IndexedFile file = isFound(i) ? null : IndexedFile.covering(run, keys, rows[i]);
            if (file != null) {
                files[i] = file;
                candidates[count++] = i;
            }
        }
        return count;
    }

    private int findSegments(IndexedFile[] run, int count) {
        for (IndexedFile file : run) {
            if (!file.isOpen()) {
                prepare(file, count);
            }
        }

        int left = 0;
        for (int c = 0; c < count; c++) {
            int i = candidates[c];
            Segment segment = files[i].index().segmentOf(keys, rows[i]);
            if (segment != null) {
                segments[i] = segment;
                candidates[left++] = i;
            }
        }
        return left;
    }

    private void prepare(IndexedFile file, int count) {
        int[] covered = Arrays.stream(candidates, 0, count)
                .filter(i -> files[i].equals(file))
                .map(i -> rows[i])
                .toArray();
        if (covered.length > 0) {
            file.prepare(keys, covered);
        }
    }

    private int passBloomFilters(int count) {
        int passed = 0;
        for (int c = 0; c < count; c++) {
            int i = candidates[c];
            candidates[passed] = i;
            passed += segments[i].mayHave(hashes[i]) ? 1 : 0;
        }
        return passed;
    }

    private void grow(int capacity) {
        rows = Arrays.copyOf(rows, capacity);
        hashes = Arrays.copyOf(hashes, capacity);
        entries = Arrays.copyOf(entries, capacity);
        files = new IndexedFile[capacity];
        segments = new Segment[capacity];
        candidates = new int[capacity];
    }
}
