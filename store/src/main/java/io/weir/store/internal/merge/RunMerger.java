package io.weir.store.internal.merge;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.internal.key.SortKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Merges sorted runs into one. A key's records follow a {@link RecordOrder}, then their sequence numbers, then their runs. */
public final class RunMerger implements MergedRun {
    private final List<Run> runs;
    private final RecordOrder order;
    private final Keep keep;
    private final boolean dropRetractions;
    private final Head[] heap;
    private final List<Records> borrowed;
    private final Selection selection;
    private final Column[] keys;
    private final Column[] sequences;
    private int heapSize = -1;

    // The key taken last. Its bytes are a head's own, until that head is refilled.
    private BytesColumn lastKeys = SortKeys.newColumn();
    private int lastRow = -1;
    private long lastWord;

    /** The position in one run. */
    private static final class Head {
        final int run;
        final Records records;
        int row;
        long word;

        Head(int run, List<Field> fields) {
            this.run = run;
            this.records = Records.borrow(fields);
        }

        void moveTo(int newRow) {
            row = newRow;
            word = SortKeys.word(records.keys(), newRow, 0);
        }
    }

    /**
     * Takes over {@code runs}, oldest first, whose records have the given fields.
     *
     * @param dropRetractions leaves out the keys whose surviving record is a retraction
     */
    public RunMerger(List<Run> runs, List<Field> fields, Keep keep, boolean dropRetractions) {
        this(runs, fields, RecordOrder.ARRIVAL, keep, dropRetractions);
    }

    /** Like the other constructor. Each run must have its keys' records in {@code order}. */
    public RunMerger(List<Run> runs, List<Field> fields, RecordOrder order, Keep keep, boolean dropRetractions) {
        this.runs = runs;
        this.order = order;
        this.keep = keep;
        this.dropRetractions = dropRetractions;
        heap = new Head[runs.size()];
        Arrays.setAll(heap, run -> new Head(run, fields));
        borrowed = Stream.of(heap).map(head -> head.records).collect(Collectors.toCollection(ArrayList::new));
        selection = new Selection(borrowed.stream().map(Records::rows).toArray(Batch[]::new));
        keys = borrowed.stream().map(Records::keys).toArray(Column[]::new);
        sequences = borrowed.stream().map(Records::sequences).toArray(Column[]::new);
    }

    @Override
    public boolean next(Records into) {
        into.clear();
        while (hasRoom(into.rows())) {
            selectUntilRefill(into.size());
            selection.copyRows(into.rows());
            selection.copy(keys, into.keys());
            selection.copy(sequences, into.sequences());
        }
        return into.size() > 0;
    }

    @Override
    public boolean next(Batch into) {
        into.clear();
        while (hasRoom(into)) {
            selectUntilRefill(into.size());
            selection.copyRows(into);
        }
        return into.size() > 0;
    }

    @Override
    public void close() {
        runs.forEach(Run::close);
    }

    private boolean hasRoom(Batch into) {
        if (heapSize < 0) {
            start();
        } else if (heapSize > 0 && heap[0].row == heap[0].records.size()) {
            refillTop();
        }
        if (heapSize == 0) {
            borrowed.forEach(Records::giveBack);
            borrowed.clear();
        }
        return heapSize > 0 && into.size() < Records.STEP_ROWS && into.usedBytes() < Records.STEP_BYTES;
    }

    /** Stops when a head is used up, since the selected rows must be copied before it is refilled. */
    private void selectUntilRefill(int rowsSoFar) {
        selection.clear();
        while (rowsSoFar + selection.size() < Records.STEP_ROWS) {
            Head top = heap[0];
            if (keep == Keep.ALL || !repeatsLastKey(top)) {
                take(top);
            }
            if (top.row + 1 == top.records.size()) {
                top.row++;
                return;
            }
            top.moveTo(top.row + 1);
            siftDown(0);
        }
    }

    private boolean repeatsLastKey(Head head) {
        return head.word == lastWord
                && lastRow >= 0
                && SortKeys.compare(head.records.keys(), head.row, lastKeys, lastRow) == 0;
    }

    private void take(Head head) {
        lastKeys = head.records.keys();
        lastRow = head.row;
        lastWord = head.word;
        if (!dropRetractions || !head.records.rows().kind(head.row).retracts()) {
            selection.add(head.run, head.row);
        }
    }

    private void start() {
        int started = 0;
        for (Head head : heap.clone()) {
            if (runs.get(head.run).next(head.records)) {
                head.moveTo(0);
                heap[started++] = head;
            }
        }
        heapSize = started;
        for (int i = heapSize / 2 - 1; i >= 0; i--) {
            siftDown(i);
        }
    }

    private void refillTop() {
        if (lastRow >= 0) {
            BytesColumn saved = SortKeys.newColumn();
            saved.appendRange(lastKeys, lastRow, lastRow + 1);
            lastKeys = saved;
            lastRow = 0;
        }
        Head top = heap[0];
        if (runs.get(top.run).next(top.records)) {
            top.moveTo(0);
        } else {
            heap[0] = heap[--heapSize];
        }
        siftDown(0);
    }

    private void siftDown(int from) {
        Head moving = heap[from];
        int at = from;
        for (int child = 2 * at + 1; child < heapSize; child = 2 * at + 1) {
            if (child + 1 < heapSize && precedes(heap[child + 1], heap[child])) {
                child++;
            }
            if (!precedes(heap[child], moving)) {
                break;
            }
            heap[at] = heap[child];
            at = child;
        }
        if (at != from) {
            heap[at] = moving;
        }
    }

    private boolean precedes(Head left, Head right) {
        return left.word != right.word ? Long.compareUnsigned(left.word, right.word) < 0 : precedesOnTie(left, right);
    }

    /** Of a key's records, the one to keep comes first. */
    private boolean precedesOnTie(Head left, Head right) {
        int byKey = SortKeys.compare(left.records.keys(), left.row, right.records.keys(), right.row);
        if (byKey != 0) {
            return byKey < 0;
        }
        int bySequence = order.compare(left.records.rows(), left.row, right.records.rows(), right.row);
        if (bySequence == 0) {
            bySequence = Long.compare(
                    left.records.sequences().getLong(left.row),
                    right.records.sequences().getLong(right.row));
        }
        boolean isOlder = bySequence != 0 ? bySequence < 0 : left.run < right.run;
        return isOlder != (keep == Keep.NEWEST);
    }
}
