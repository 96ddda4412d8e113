package io.weir.store.internal.meta;

import io.weir.store.api.Position;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Paimon's consumer files. Each names a snapshot from which on none may expire. Weir may add an exact position, in a
 * member that Paimon ignores. Thread-safe.
 */
public final class ConsumerFiles {
    private static final String FOLDER = "consumer";
    private static final String PREFIX = "consumer-";
    private static final String NEXT = "nextSnapshot";
    private static final String POSITION = "weirPosition";

    private final TableFiles files;

    ConsumerFiles(TableFiles files) {
        this.files = files;
    }

    public List<String> names() {
        return files.list(FOLDER, PREFIX);
    }

    /** The first snapshot that each consumer needs, by its name. */
    public Map<String, Long> all() {
        Map<String, Long> positions = new TreeMap<>();
        for (String name : names()) {
            files.readJson(path(name), json -> json.number(NEXT)).ifPresent(next -> positions.put(name, next));
        }
        return positions;
    }

    public Optional<Position> position(String name) {
        return files.readJson(
                path(name),
                json -> json.find(POSITION, Json.class)
                        .map(ConsumerFiles::read)
                        .orElseGet(() -> Position.before(Math.max(1, json.number(NEXT)))));
    }

    /** The consumers that were last written before the given time. */
    public List<String> untouchedSince(Instant time) {
        return files.storage().list(files.path(FOLDER)).stream()
                .filter(entry -> !entry.isFolder() && entry.name().startsWith(PREFIX))
                .filter(entry -> entry.modified().isBefore(time))
                .map(entry -> entry.name().substring(PREFIX.length()))
                .toList();
    }

    /** Creates a consumer durably, or moves it. A power loss may undo a move. */
    public void set(String name, long nextSnapshot) {
        write(name, new Json().put(NEXT, nextSnapshot));
    }

    public void set(String name, long nextSnapshot, Position position) {
        Json exact = new Json()
                .put("snapshot", position.snapshotId())
                .put("fingerprint", position.fingerprint())
                .put("phase", position.phase().name())
                .put("split", position.split())
                .put("row", position.row());
        write(name, new Json().put(NEXT, nextSnapshot).put(POSITION, exact));
    }

    public void delete(String name) {
        files.storage().delete(List.of(files.path(path(name))));
    }

    private void write(String name, Json json) {
        String path = files.path(path(name));
        byte[] bytes = json.toBytes();
        if (files.storage().read(path).isPresent() || !files.storage().putIfAbsent(path, bytes)) {
            files.storage().put(path, bytes);
        }
    }

    private static Position read(Json json) {
        return new Position(
                json.number("snapshot"),
                json.text("fingerprint"),
                Position.Phase.valueOf(json.text("phase")),
                (int) json.number("split"),
                json.number("row"));
    }

    private static String path(String name) {
        return FOLDER + "/" + PREFIX + name;
    }
}
