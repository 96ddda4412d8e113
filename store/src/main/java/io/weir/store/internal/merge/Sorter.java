package io.weir.store.internal.merge;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.internal.key.SortKeys;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.stream.Stream;

/**
 * Sorts keys, stably: by radix on eight bytes at a time, and on the next eight only where those tie. Keys are named by
 * position: {@code chunk * STEP_ROWS + row}.
 */
public final class Sorter {
    /** The memory that a sort takes for each key. */
    public static final int BYTES_PER_KEY = 2 * (Long.BYTES + Integer.BYTES);

    private static final int INSERTION_LIMIT = 24;
    private static final int DIGITS = 256;

    private final BytesColumn[] chunks;
    private final int[] order;
    private final long[] words;
    private final int[] spareOrder;
    private final long[] spareWords;
    private final BitSet repeated = new BitSet();
    private final int[] starts = new int[DIGITS];
    private final Deque<Range> unsorted = new ArrayDeque<>();

    /** Keys that agree in their first {@code depth} bytes. */
    private record Range(int from, int to, int depth) {}

    /**
     * The result of a sort.
     *
     * @param repeated the places in {@code positions} whose key comes again in the next place
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared, and a list would box each key.
    public record Sorted(int[] positions, BitSet repeated) {}

    private Sorter(BytesColumn[] chunks) {
        this.chunks = chunks;
        order = new int[Stream.of(chunks).mapToInt(Column::size).sum()];
        int next = 0;
        for (int chunk = 0; chunk < chunks.length; chunk++) {
            for (int row = 0; row < chunks[chunk].size(); row++) {
                order[next++] = position(chunk, row);
            }
        }
        words = new long[order.length];
        spareOrder = new int[order.length];
        spareWords = new long[order.length];
    }

    /** The positions of all keys, in key order. */
    public static Sorted sort(BytesColumn[] chunks) {
        Sorter sorter = new Sorter(chunks);
        sorter.sortOrDefer(0, sorter.order.length, 0);
        while (!sorter.unsorted.isEmpty()) {
            sorter.sortRange(sorter.unsorted.pop());
        }
        return new Sorted(sorter.order, sorter.repeated);
    }

    public static int position(int chunk, int row) {
        return chunk * Records.STEP_ROWS + row;
    }

    public static int chunk(int position) {
        return position / Records.STEP_ROWS;
    }

    public static int row(int position) {
        return position & (Records.STEP_ROWS - 1);
    }

    /** Compares the keys at two positions. */
    private static int compare(BytesColumn[] chunks, int left, int right) {
        return SortKeys.compare(chunks[chunk(left)], row(left), chunks[chunk(right)], row(right));
    }

    private void sortOrDefer(int from, int to, int depth) {
        if (to - from > INSERTION_LIMIT) {
            unsorted.push(new Range(from, to, depth));
            return;
        }
        for (int i = from + 1; i < to; i++) {
            int moving = order[i];
            int at = i;
            for (; at > from && compare(chunks, order[at - 1], moving) > 0; at--) {
                order[at] = order[at - 1];
            }
            order[at] = moving;
        }
        for (int i = from + 1; i < to; i++) {
            if (compare(chunks, order[i - 1], order[i]) == 0) {
                repeated.set(i - 1);
            }
        }
    }

    private void sortRange(Range range) {
        if (!loadWords(range)) {
            // Every key has ended, and padding hides the zeros at the end of a longer one.
            for (int i = range.from; i < range.to; i++) {
                words[i] = chunks[chunk(order[i])].length(row(order[i]));
            }
            sortByWords(range.from, range.to);
            for (int i = range.from + 1; i < range.to; i++) {
                if (words[i - 1] == words[i]) {
                    repeated.set(i - 1);
                }
            }
            return;
        }
        sortByWords(range.from, range.to);
        int first = range.from;
        for (int i = first + 1; i <= range.to; i++) {
            if (i == range.to || words[i] != words[first]) {
                sortOrDefer(first, i, range.depth + Long.BYTES);
                first = i;
            }
        }
    }

    /** False if no key reaches this depth. */
    private boolean loadWords(Range range) {
        boolean reached = false;
        for (int i = range.from; i < range.to; i++) {
            BytesColumn keys = chunks[chunk(order[i])];
            int row = row(order[i]);
            words[i] = SortKeys.word(keys, row, range.depth);
            reached |= keys.length(row) > range.depth;
        }
        return reached;
    }

    private void sortByWords(int from, int to) {
        long differing = 0;
        for (int i = from; i < to; i++) {
            differing |= words[i] ^ words[from];
        }
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            if (digit(differing, shift) != 0) {
                findStarts(from, to, shift);
                scatter(from, to, shift);
            }
        }
    }

    private void findStarts(int from, int to, int shift) {
        Arrays.fill(starts, 0);
        for (int i = from; i < to; i++) {
            starts[digit(words[i], shift)]++;
        }
        int next = from;
        for (int digit = 0; digit < DIGITS; digit++) {
            int count = starts[digit];
            starts[digit] = next;
            next += count;
        }
    }

    private void scatter(int from, int to, int shift) {
        for (int i = from; i < to; i++) {
            int at = starts[digit(words[i], shift)]++;
            spareWords[at] = words[i];
            spareOrder[at] = order[i];
        }
        System.arraycopy(spareWords, from, words, from, to - from);
        System.arraycopy(spareOrder, from, order, from, to - from);
    }

    private static int digit(long word, int shift) {
        return (int) (word >>> shift) & (DIGITS - 1);
    }
}
