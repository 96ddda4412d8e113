package io.weir.store.internal.route;

import io.weir.store.internal.lookup.LocalFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;

/** Maps key hashes to buckets. Beyond a small size it lives in a mapped file, so the heap does not grow with the keys. */
final class HashToBucket implements AutoCloseable {
    private static final int MOST_HEAP_SLOTS = 1 << 13;
    private static final int MOST_PAGE_SLOTS = 1 << 26;

    private final Path cacheDir;
    private Slots slots;
    private long size;

    /** A power of two of longs, each a hash above its bucket plus one, or 0. One mapping holds at most 2 GiB. */
    private static final class Slots {
        final ByteBuffer[] pages;
        final long count;

        Slots(long count, Path cacheDir) {
            this.count = count;
            int pageBytes = Long.BYTES * (int) Math.min(count, MOST_PAGE_SLOTS);
            pages = new ByteBuffer[(int) Math.max(1, count / MOST_PAGE_SLOTS)];
            Arrays.setAll(
                    pages,
                    page -> (count <= MOST_HEAP_SLOTS ? ByteBuffer.allocate(pageBytes) : map(pageBytes, cacheDir))
                            .order(ByteOrder.nativeOrder()));
        }

        long get(long at) {
            return pages[(int) (at / MOST_PAGE_SLOTS)].getLong(offset(at));
        }

        void set(long at, long slot) {
            pages[(int) (at / MOST_PAGE_SLOTS)].putLong(offset(at), slot);
        }

        /** The slot that holds the hash, or else the empty one where it belongs. */
        long search(int hash) {
            long at = Integer.toUnsignedLong(hash) & (count - 1);
            for (long slot = get(at); slot != 0 && (int) (slot >>> Integer.SIZE) != hash; slot = get(at)) {
                at = (at + 1) & (count - 1);
            }
            return at;
        }

        void free() {
            for (ByteBuffer page : pages) {
                if (page instanceof MappedByteBuffer mapped) {
                    LocalFiles.unmap(mapped);
                }
            }
        }

        private static int offset(long at) {
            return Long.BYTES * (int) (at & (MOST_PAGE_SLOTS - 1));
        }

        private static ByteBuffer map(int bytes, Path cacheDir) {
            try (FileChannel channel = LocalFiles.openNameless(cacheDir)) {
                // In a sparse file, a full disk would show only as a fault on some later store.
                ByteBuffer zeros = ByteBuffer.allocate(1 << 16);
                while (channel.position() < bytes) {
                    channel.write(zeros.clear());
                }
                return channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
            } catch (IOException e) {
                throw LocalFiles.failure(cacheDir, e);
            }
        }
    }

    HashToBucket(long expected, Path cacheDir) {
        this.cacheDir = cacheDir;
        this.slots = new Slots(Long.highestOneBit(Math.max(16, expected + expected / 2)) * 2, cacheDir);
    }

    /** The hash's bucket, or {@link Assigner#NONE}. */
    int get(int hash) {
        return (int) slots.get(slots.search(hash)) - 1;
    }

    void put(int hash, int bucket) {
        if (4 * ++size > 3 * slots.count) {
            grow();
        }
        slots.set(slots.search(hash), ((long) hash << Integer.SIZE) | (bucket + 1));
    }

    @Override
    public void close() {
        replace(new Slots(1, cacheDir));
    }

    private void grow() {
        Slots larger = new Slots(2 * slots.count, cacheDir);
        for (long at = 0; at < slots.count; at++) {
            long slot = slots.get(at);
            if (slot != 0) {
                larger.set(larger.search((int) (slot >>> Integer.SIZE)), slot);
            }
        }
        replace(larger);
    }

    private void replace(Slots next) {
        Slots old = slots;
        slots = next;
        old.free();
    }
}
