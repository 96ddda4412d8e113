package io.weir.store.internal.write;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.LongColumn;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.memory.Footprint;
import io.weir.store.internal.memory.Spares;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Sorter;

/** Some of a buffer's keys, each with the address of its row in the {@link RowPages}. */
record KeyChunk(BytesColumn keys, LongColumn addresses, int capacity) {
    /** A buffer begins with a chunk this small, as a commit may bring few rows to each of many buckets. */
    static final int FEW = Records.STEP_ROWS / 4 - 1;

    private static final int EMPTY_BYTES = 512;

    private record Kind(int keyBytes) {}

    /** One that grows with its keys. */
    static KeyChunk forFew() {
        return empty(FEW);
    }

    /** One that has room for a step of keys like these, of which there is at least one. */
    static KeyChunk forMany(BytesColumn like) {
        long likely = (long) like.start(like.size()) * Records.STEP_ROWS / like.size();
        int keyBytes = Integer.highestOneBit(2 * (int) Math.min(Math.max(1, likely), Records.STEP_BYTES) - 1);
        KeyChunk chunk =
                Spares.SHARED.take(new Kind(keyBytes), KeyChunk.class).orElseGet(() -> empty(Records.STEP_ROWS));
        chunk.keys.reserve(Records.STEP_ROWS, keyBytes);
        return chunk;
    }

    int size() {
        return keys.size();
    }

    boolean hasRoom(int rows) {
        return size() + rows <= capacity && keys.usedBytes() < Records.STEP_BYTES;
    }

    /** The heap that it holds and that sorting it will need. */
    long bytes() {
        return EMPTY_BYTES + Footprint.of(keys) + Footprint.of(addresses) + (long) Sorter.BYTES_PER_KEY * size();
    }

    /** Nothing may touch it afterwards. */
    void giveBack() {
        if (capacity > FEW) {
            keys.clear();
            addresses.clear();
            Spares.SHARED.give(new Kind(keys.bytes().length), this, bytes());
        }
    }

    private static KeyChunk empty(int capacity) {
        return new KeyChunk(SortKeys.newColumn(), (LongColumn) Column.of(DataType.BIGINT), capacity);
    }
}
