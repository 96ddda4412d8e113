package io.weir.schema.internal.registry;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** Keeps the values that were used last. Thread-safe; a slow load holds up no other key. Failures are not kept. */
public final class BoundedCache<K, V> {
    private final Map<K, V> entries = new LinkedHashMap<>(16, 0.75f, true);
    private final int capacity;

    public BoundedCache(int capacity) {
        this.capacity = capacity;
    }

    public V get(K key, Function<? super K, ? extends V> load) {
        synchronized (entries) {
            V known = entries.get(key);
            if (known != null) {
                return known;
            }
        }
        V loaded = load.apply(key);
        synchronized (entries) {
            V raced = entries.putIfAbsent(key, loaded);
            if (entries.size() > capacity) {
                entries.remove(entries.keySet().iterator().next());
            }
            return raced == null ? loaded : raced;
        }
    }
}
