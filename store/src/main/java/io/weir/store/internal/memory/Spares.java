package io.weir.store.internal.memory;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Working memory that a buffer, a merge or a file has finished with. Such memory outlives several young collections, so
 * if it were always new it would fill the old generation with garbage.
 *
 * <p>Giving is optional: work that fails or stops early leaves its memory to the collector. Thread-safe.
 */
public final class Spares {
    /** Anything larger is rare, and would crowd out much else. */
    static final int LARGEST_BYTES = 4 << 20;

    private static final int HEAP_SHARE = 8;

    /** Soft, so that the collector takes it all back when it is unused or memory is short. */
    private static SoftReference<Spares> shared = new SoftReference<>(null);

    private final long limit;
    private final Map<Object, Deque<Spare>> byKind = new LinkedHashMap<>(16, 0.75f, true);
    private long held;

    private record Spare(Object value, long bytes) {}

    Spares(long limit) {
        this.limit = limit;
    }

    /** Those of the whole process, which hold at most an eighth of the heap. */
    public static synchronized Spares shared() {
        Spares spares = shared.get();
        if (spares == null) {
            spares = new Spares(Runtime.getRuntime().maxMemory() / HEAP_SHARE);
            shared = new SoftReference<>(spares);
        }
        return spares;
    }

    /** The last that was given under an equal kind. The caller now owns it. */
    public synchronized <T> Optional<T> take(Object kind, Class<T> type) {
        Deque<Spare> alike = byKind.get(kind);
        if (alike == null) {
            return Optional.empty();
        }
        return Optional.of(type.cast(forget(kind, alike, alike.removeLast())));
    }

    /** Nothing may touch the value afterwards. The kinds that have gone unused longest make room for it. */
    public synchronized void give(Object kind, Object value, long bytes) {
        if (bytes > LARGEST_BYTES) {
            return;
        }
        byKind.computeIfAbsent(kind, unused -> new ArrayDeque<>()).addLast(new Spare(value, bytes));
        held += bytes;
        while (held > limit) {
            Map.Entry<Object, Deque<Spare>> idlest =
                    byKind.entrySet().iterator().next();
            forget(idlest.getKey(), idlest.getValue(), idlest.getValue().removeFirst());
        }
    }

    private Object forget(Object kind, Deque<Spare> rest, Spare spare) {
        held -= spare.bytes;
        if (rest.isEmpty()) {
            byKind.remove(kind);
        }
        return spare.value;
    }
}
