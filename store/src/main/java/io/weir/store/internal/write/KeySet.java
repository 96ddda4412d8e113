package io.weir.store.internal.write;

import io.weir.store.data.BytesColumn;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.memory.SpareArrays;
import io.weir.store.internal.merge.Sorter;
import java.util.List;

/** Finds the last position of a key among a buffer's keys. The hash only finds the slot; the key decides. */
final class KeySet {
    static final int ABSENT = -1;

    private final List<KeyChunk> chunks;

    // The low half of a key's hash, above its position plus one; or 0.
    private long[] slots = new long[16];
    private int size;

    KeySet(List<KeyChunk> chunks) {
        this.chunks = chunks;
    }

    int get(BytesColumn keys, int row, long hash) {
        return (int) slots[search(keys, row, (int) hash)] - 1;
    }

    void put(BytesColumn keys, int row, long hash, int position) {
        int at = search(keys, row, (int) hash);
        size += slots[at] == 0 ? 1 : 0;
        slots[at] = (hash << Integer.SIZE) | (position + 1);
        if (size > slots.length - slots.length / 3) {
            grow();
        }
    }

    long bytes() {
        return (long) Long.BYTES * slots.length;
    }

    /** It may not be used afterwards. */
    void giveBack() {
        slots = SpareArrays.giveBack(slots);
    }

    private int search(BytesColumn keys, int row, int hash) {
        int at = hash & (slots.length - 1);
        while (slots[at] != 0 && !holds(slots[at], keys, row, hash)) {
            at = (at + 1) & (slots.length - 1);
        }
        return at;
    }

    private boolean holds(long slot, BytesColumn keys, int row, int hash) {
        int position = (int) slot - 1;
        return (int) (slot >>> Integer.SIZE) == hash
                && SortKeys.compare(chunks.get(Sorter.chunk(position)).keys(), Sorter.row(position), keys, row) == 0;
    }

    private void grow() {
        long[] old = slots;
        slots = SpareArrays.zeros(2 * old.length);
        for (long slot : old) {
            if (slot != 0) {
                int at = (int) (slot >>> Integer.SIZE) & (slots.length - 1);
                while (slots[at] != 0) {
                    at = (at + 1) & (slots.length - 1);
                }
                slots[at] = slot;
            }
        }
        SpareArrays.giveBack(old);
    }
}
