package io.weir.store.internal.file.parquet;

import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Data files in memory, with a count of the requests made for them. */
final class MemoryFiles implements Storage {
    final Map<String, byte[]> files = new HashMap<>();
    int created;
    int open;
    int writes;
    int reads;
    int largestRead;
    int failingRead = -1;

    @Override
    public String location() {
        return "memory";
    }

    @Override
    public Input open(String path, long size) {
        byte[] bytes = files.get(path);
        open++;
        return new Input() {
            @Override
            public void read(long position, byte[] into, int offset, int length) {
                if (reads++ == failingRead) {
                    throw new WeirException(WeirException.Kind.UNAVAILABLE, "The disk is busy.");
                }
                largestRead = Math.max(largestRead, length);
                System.arraycopy(bytes, (int) position, into, offset, length);
            }

            @Override
            public void close() {
                open--;
            }
        };
    }

    @Override
    public Output create(String path) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        created++;
        open++;
        return new Output() {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                writes++;
                content.write(bytes, offset, length);
            }

            @Override
            public void finish() {
                files.put(path, content.toByteArray());
            }

            @Override
            public void close() {
                open--;
            }
        };
    }

    @Override
    public Optional<byte[]> read(String path) {
        return Optional.ofNullable(files.get(path));
    }

    @Override
    public boolean putIfAbsent(String path, byte[] bytes) {
        return files.putIfAbsent(path, bytes) == null;
    }

    @Override
    public void put(String path, byte[] bytes) {
        files.put(path, bytes);
    }

    @Override
    public void copy(String from, String to) {
        files.put(to, files.get(from));
    }

    @Override
    public List<Entry> list(String folder) {
        throw new AssertionError("Files are found by name.");
    }

    @Override
    public void delete(List<String> paths) {
        paths.forEach(files::remove);
    }

    @Override
    public void close() {}
}
