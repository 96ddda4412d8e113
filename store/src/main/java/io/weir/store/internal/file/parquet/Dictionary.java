package io.weir.store.internal.file.parquet;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.LongColumn;
import io.weir.store.internal.memory.Footprint;
import java.util.Arrays;

/** Numbers the distinct values of one chunk, for as long as they are few. */
final class Dictionary {
    private static final int MAX_ENTRIES = 16_384;
    private static final int MAX_BYTES = 512 << 10;

    /** If nearly all of this many values differ, there are too many to go on. */
    private static final int SAMPLE = 512;

    private static final int MAX_ENTRIES_IN_SAMPLE = 495;
    private static final int SLOTS_PER_ENTRY = 4;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final Column entries;

    /** For each entry, the value itself if it fits, or else its hash. */
    private long[] tags = new long[16];

    /** An entry's id plus one, or 0 if free. */
    private char[] slots = new char[tags.length * SLOTS_PER_ENTRY];

    Dictionary(DataType type) {
        entries = Column.of(type);
    }

    Column entries() {
        return entries;
    }

    long retainedBytes() {
        return Footprint.of(entries) + 8L * tags.length + 2L * slots.length;
    }

    /** Finds the id of each value. If that does not pay, adds nothing, returns false and must not be called again. */
    boolean encode(Column values, int from, int to, int[] ids) {
        int before = entries.size();
        int limit = before == 0 ? Math.min(MAX_ENTRIES, (to - from) / 2) : MAX_ENTRIES;
        int sampled = before == 0 ? Math.min(to - from, SAMPLE) : 0;
        boolean pays = assign(values, from, ids, 0, sampled, Math.min(limit, MAX_ENTRIES_IN_SAMPLE))
                && assign(values, from, ids, sampled, to - from, limit);
        if (!pays) {
            entries.truncate(before);
        }
        return pays;
    }

    /** The entries that some ids refer to, each once. */
    Column distinct(int[] ids, int count) {
        boolean[] used = new boolean[entries.size()];
        for (int i = 0; i < count; i++) {
            used[ids[i]] = true;
        }
        Column distinct = Column.of(entries.type());
        int start = 0;
        for (int id = 0; id <= used.length; id++) {
            if (id == used.length || !used[id]) {
                distinct.appendRange(entries, start, id);
                start = id + 1;
            }
        }
        return distinct;
    }

    private boolean assign(Column values, int firstRow, int[] ids, int from, int to, int limit) {
        return values instanceof LongColumn longs
                ? assignLongs(longs, firstRow, ids, from, to, limit)
                : assignBytes((BytesColumn) values, firstRow, ids, from, to, limit);
    }

    private boolean assignLongs(LongColumn values, int firstRow, int[] ids, int from, int to, int limit) {
        for (int i = from; i < to; i++) {
            long value = values.getLong(firstRow + i);
            int slot = slotOf(value);
            int id = slots[slot] - 1;
            while (id >= 0 && tags[id] != value) {
                slot = after(slot);
                id = slots[slot] - 1;
            }
            if (id < 0) {
                if (entries.size() >= limit) {
                    return false;
                }
                ((LongColumn) entries).append(value);
                id = indexLast(value, slot);
            }
            ids[i] = id;
        }
        return true;
    }

    private boolean assignBytes(BytesColumn values, int firstRow, int[] ids, int from, int to, int limit) {
        BytesColumn known = (BytesColumn) entries;
        byte[] bytes = values.bytes();
        for (int i = from; i < to; i++) {
            int start = values.start(firstRow + i);
            int length = values.length(firstRow + i);
            long tag = tag(bytes, start, length);
            int slot = slotOf(tag);
            int id = slots[slot] - 1;
            while (id >= 0 && !(tags[id] == tag && sameBytes(known, id, bytes, start, length))) {
                slot = after(slot);
                id = slots[slot] - 1;
            }
            if (id < 0) {
                if (known.size() >= limit || known.usedBytes() + length > MAX_BYTES) {
                    return false;
                }
                known.append(bytes, start, length);
                id = indexLast(tag, slot);
            }
            ids[i] = id;
        }
        return true;
    }

    private static long tag(byte[] bytes, int start, int length) {
        if (length >= Long.BYTES) {
            int last = start + length - Long.BYTES;
            long hash = 0;
            for (int at = start; at < last; at += Long.BYTES) {
                hash = Long.rotateLeft((hash ^ Words.getLong(bytes, at)) * GOLDEN_RATIO, 29);
            }
            return hash ^ Words.getLong(bytes, last);
        }
        if (start <= bytes.length - Long.BYTES) {
            return Words.getLong(bytes, start) & ((1L << (8 * length)) - 1);
        }
        return Words.getLong(Arrays.copyOfRange(bytes, start, start + Long.BYTES), 0) & ((1L << (8 * length)) - 1);
    }

    /** Whether an entry with the value's tag is the value. */
    private static boolean sameBytes(BytesColumn known, int id, byte[] bytes, int start, int length) {
        return known.length(id) == length
                && (length <= Long.BYTES
                        || Arrays.equals(
                                known.bytes(), known.start(id), known.start(id + 1), bytes, start, start + length));
    }

    private int slotOf(long tag) {
        long mixed = (tag ^ (tag >>> 29)) * GOLDEN_RATIO;
        return (int) (((mixed >>> 32) * slots.length) >>> 32);
    }

    private int after(int slot) {
        return (slot + 1) & (slots.length - 1);
    }

    /** Puts the newest entry in a free slot, and returns its id. */
    private int indexLast(long tag, int slot) {
        int id = entries.size() - 1;
        tags[id] = tag;
        slots[slot] = (char) (id + 1);
        if (entries.size() == tags.length) {
            grow();
        }
        return id;
    }

    private void grow() {
        tags = Arrays.copyOf(tags, 2 * tags.length);
        slots = new char[tags.length * SLOTS_PER_ENTRY];
        for (int id = 0; id < entries.size(); id++) {
            int slot = slotOf(tags[id]);
            while (slots[slot] != 0) {
                slot = after(slot);
            }
            slots[slot] = (char) (id + 1);
        }
    }
}
