package io.weir.store.internal.memory;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Working memory that a buffer, a merge or a file has finished with. Such memory outlives several young collections, so
 * if it were always new it would fill the old generation with garbage.
 *
 * <p>Giving is optional: work that fails or stops early leaves its memory to the collector. Thread-safe.
 */
public final class Spares {
    /** Anything larger is rare, and would crowd out much else. */
    static final int LARGEST_BYTES = 4 << 20;

    /** Those of the whole process. */
    public static final Spares SHARED =
            new Spares(Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 8));

    private final long limit;
    private final Map<Object, Shelf> byKind = new LinkedHashMap<>(16, 0.75f, true);
    private long held;

    private record Spare(Object value, long bytes) {}

    /** The spares of one kind. They are held softly, so the collector takes them once the kind is idle or memory is short. */
    private static final class Shelf {
        final SoftReference<Deque<Spare>> spares;
        long bytes;

        Shelf(Deque<Spare> spares) {
            this.spares = new SoftReference<>(spares);
        }
    }

    Spares(long limit) {
        this.limit = limit;
    }

    /** The last that was given under an equal kind. The caller now owns it. */
    public synchronized <T> Optional<T> take(Object kind, Class<T> type) {
        return remove(kind, Deque::pollLast).map(spare -> type.cast(spare.value));
    }

    /** Nothing may touch the value afterwards. The kinds that have gone unused longest make room for it. */
    public synchronized void give(Object kind, Object value, long bytes) {
        if (bytes > LARGEST_BYTES) {
            return;
        }
        Shelf shelf = byKind.get(kind);
        Deque<Spare> alike = shelf == null ? null : shelf.spares.get();
        if (shelf == null || alike == null) {
            held -= shelf == null ? 0 : shelf.bytes;
            alike = new ArrayDeque<>();
            shelf = new Shelf(alike);
            byKind.put(kind, shelf);
        }
        alike.addLast(new Spare(value, bytes));
        shelf.bytes += bytes;
        held += bytes;
        while (held > limit) {
            remove(byKind.keySet().iterator().next(), Deque::pollFirst);
        }
    }

    private Optional<Spare> remove(Object kind, Function<Deque<Spare>, @Nullable Spare> which) {
        Shelf shelf = byKind.get(kind);
        if (shelf == null) {
            return Optional.empty();
        }
        Optional<Spare> spare = Optional.ofNullable(shelf.spares.get()).map(which);
        long freed = spare.map(Spare::bytes).orElse(shelf.bytes);
        shelf.bytes -= freed;
        held -= freed;
        if (shelf.bytes == 0) {
            byKind.remove(kind);
        }
        return spare;
    }
}
