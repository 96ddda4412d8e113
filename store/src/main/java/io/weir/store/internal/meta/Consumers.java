package io.weir.store.internal.meta;

import java.util.Map;
import java.util.TreeMap;

/** Paimon's consumer files. Each names a snapshot from which on none may expire. Thread-safe. */
public final class Consumers {
    private static final String NEXT = "nextSnapshot";

    private final TableFiles files;

    Consumers(TableFiles files) {
        this.files = files;
    }

    /** The first snapshot that each consumer needs, by its name. */
    public Map<String, Long> all() {
        Map<String, Long> positions = new TreeMap<>();
        for (String name : files.list("consumer", "consumer-")) {
            files.readJson(path(name), json -> json.number(NEXT)).ifPresent(next -> positions.put(name, next));
        }
        return positions;
    }

    /** Creates a consumer durably, or moves it. A power loss may undo a move. */
    public void set(String name, long nextSnapshot) {
        String path = files.path(path(name));
        byte[] bytes = new Json().put(NEXT, nextSnapshot).toBytes();
        if (files.storage().read(path).isPresent() || !files.storage().putIfAbsent(path, bytes)) {
            files.storage().put(path, bytes);
        }
    }

    private static String path(String name) {
        return "consumer/consumer-" + name;
    }
}
