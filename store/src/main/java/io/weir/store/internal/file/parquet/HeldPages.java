package io.weir.store.internal.file.parquet;

import static io.weir.store.internal.memory.SpareArrays.BLOCK_BYTES;

import io.weir.store.internal.memory.SpareArrays;
import java.util.ArrayList;
import java.util.List;

/** The encoded pages of all columns, end to end, until their row group is written. */
final class HeldPages {
    private final List<byte[]> blocks = new ArrayList<>();
    private long size;

    /** Returns where the bytes start. */
    long add(ByteSink bytes) {
        long start = size;
        for (int done = 0; done < bytes.size(); ) {
            int at = (int) (size % BLOCK_BYTES);
            if (at == 0) {
                blocks.add(SpareArrays.bytes(BLOCK_BYTES));
            }
            int part = Math.min(bytes.size() - done, BLOCK_BYTES - at);
            System.arraycopy(bytes.bytes(), done, blocks.get(blocks.size() - 1), at, part);
            done += part;
            size += part;
        }
        return start;
    }

    void writeTo(FileSink file, long start, int length, Scratch scratch) {
        for (long next = start; next < start + length; ) {
            int at = (int) (next % BLOCK_BYTES);
            int part = (int) Math.min(start + length - next, BLOCK_BYTES - at);
            file.write(blocks.get((int) (next / BLOCK_BYTES)), at, part, scratch);
            next += part;
        }
    }

    /** The heap that it holds beyond its content. */
    long unusedBytes() {
        return (long) BLOCK_BYTES * blocks.size() - size;
    }

    void clear() {
        blocks.forEach(SpareArrays::giveBack);
        blocks.clear();
        size = 0;
    }
}
