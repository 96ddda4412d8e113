package io.weir.store.testing;

import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;

/** A warehouse on the heap, for tests that make many commits. Closing it keeps its files. Thread-safe. */
public final class MemoryStorage implements Storage {
    private final NavigableMap<String, byte[]> files = new ConcurrentSkipListMap<>();

    /** The paths of all files. */
    public SortedSet<String> paths() {
        return new TreeSet<>(files.keySet());
    }

    /** An independent storage with the same files. */
    public MemoryStorage fork() {
        MemoryStorage fork = new MemoryStorage();
        fork.files.putAll(files);
        return fork;
    }

    @Override
    public String location() {
        return "memory:";
    }

    @Override
    public Optional<byte[]> read(String path) {
        return Optional.ofNullable(files.get(path)).map(byte[]::clone);
    }

    @Override
    public Input open(String path, long size) {
        byte[] bytes = files.get(path);
        if (bytes == null || bytes.length < size) {
            throw new WeirException(
                    WeirException.Kind.CORRUPT, "Cannot read " + path + ": it is missing or too short.");
        }
        return new Input() {
            @Override
            public void read(long position, byte[] into, int offset, int length) {
                System.arraycopy(bytes, Math.toIntExact(position), into, offset, length);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Output create(String path) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        return new Output() {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                content.write(bytes, offset, length);
            }

            @Override
            public void finish() {
                putNew(path, content.toByteArray());
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public boolean putIfAbsent(String path, byte[] bytes) {
        return files.putIfAbsent(path, bytes.clone()) == null;
    }

    @Override
    public void put(String path, byte[] bytes) {
        files.put(path, bytes.clone());
    }

    @Override
    public void copy(String from, String to) {
        putNew(to, read(from).orElseThrow());
    }

    @Override
    public List<Entry> list(String folder) {
        String prefix = folder.isEmpty() ? "" : folder + "/";
        return files.tailMap(prefix).keySet().stream()
                .takeWhile(path -> path.startsWith(prefix))
                .map(path -> path.substring(prefix.length()).split("/", 2))
                .map(parts -> new Entry(parts[0], parts.length > 1, Instant.EPOCH))
                .distinct()
                .toList();
    }

    @Override
    public void delete(List<String> paths) {
        paths.forEach(files::remove);
    }

    @Override
    public void close() {}

    private void putNew(String path, byte[] bytes) {
        if (files.putIfAbsent(path, bytes) != null) {
            throw new AssertionError("The name " + path + " was used twice.");
        }
    }
}
