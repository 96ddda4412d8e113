package io.weir.store.internal.file.parquet;

import io.weir.store.internal.memory.SpareArrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Working memory that writers and readers borrow for one call, so that an open file holds none. */
final class Scratch implements AutoCloseable {
    private static final int MAX_KEPT_BYTES = 8 << 20;
    private static final BlockingQueue<Scratch> IDLE =
            new ArrayBlockingQueue<>(Math.min(8, Runtime.getRuntime().availableProcessors() + 2));

    final Codecs codecs = new Codecs();
    final Delta delta = new Delta();
    final Shredder shredder = new Shredder();
    final ByteSink page = new ByteSink();
    final ByteSink compressed = new ByteSink();
    final ByteSink file = new ByteSink();

    private int[] ints = new int[0];
    private long[] longs = new long[0];

    private Scratch() {}

    static Scratch borrow() {
        Scratch idle = IDLE.poll();
        return idle == null ? new Scratch() : idle;
    }

    int[] ints(int count) {
        ints = SpareArrays.atLeast(ints, count);
        return ints;
    }

    long[] longs(int count) {
        longs = SpareArrays.atLeast(longs, count);
        return longs;
    }

    private long retainedBytes() {
        long buffers = (long) page.bytes().length + compressed.bytes().length + file.bytes().length;
        return buffers + 4L * ints.length + 8L * longs.length + shredder.retainedBytes();
    }

    /** Gives the memory back; it must not be used afterwards. */
    @Override
    public void close() {
        if (retainedBytes() > MAX_KEPT_BYTES || !IDLE.offer(this)) {
            codecs.close();
        }
    }
}
