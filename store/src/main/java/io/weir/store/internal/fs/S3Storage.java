package io.weir.store.internal.fs;

import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import io.weir.store.api.WeirException.Kind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse on S3. Each call is one request, but for large uploads, long listings and retries. Hadoop and the AWS SDK
 * are loaded by the first, so checking a location costs nothing.
 */
final class S3Storage implements Storage {
    private final S3Location location;
    private final S3Settings settings;
    private @Nullable Connection connection;
    private boolean closed;

    private record Connection(S3Bucket bucket, ConditionalPut conditionalPut) {}

    S3Storage(S3Location location, S3Settings settings) {
        if (S3Storage.class.getResource("/org/apache/hadoop/fs/s3a/S3AFileSystem.class") == null) {
            throw new WeirException(
                    Kind.UNSUPPORTED,
                    "Cannot open %s: Hadoop S3A is not on the class path. Add the dependency io.weir:weir-s3, of type pom."
                            .formatted(location));
        }
        this.location = location;
        this.settings = settings;
    }

    @Override
    public String location() {
        return location.toString();
    }

    @Override
    public Optional<byte[]> read(String path) {
        return bucket().get(location.key(path)).map(S3Bucket.Content::bytes);
    }

    @Override
    public Input open(String path, long size) {
        return new Ranges(bucket(), location.key(path));
    }

    @Override
    public Output create(String path) {
        return bucket().upload(location.key(path));
    }

    @Override
    public boolean putIfAbsent(String path, byte[] bytes) {
        return connect().conditionalPut().put(location.key(path), bytes);
    }

    @Override
    public void put(String path, byte[] bytes) {
        try (Output output = create(path)) {
            output.write(bytes, 0, bytes.length);
            output.finish();
        }
    }

    @Override
    public void copy(String from, String to) {
        bucket().copy(location.key(from), location.key(to));
    }

    @Override
    public List<Entry> list(String folder) {
        return bucket().list(location.prefixOf(folder));
    }

    @Override
    public void delete(List<String> paths) {
        bucket().delete(paths.stream().map(location::key).distinct().toList());
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (connection != null) {
            connection.bucket().close();
            connection = null;
        }
    }

    private S3Bucket bucket() {
        return connect().bucket();
    }

    private synchronized Connection connect() {
        if (closed) {
            throw new WeirException(Kind.UNAVAILABLE, "Cannot use %s: it has been closed.".formatted(location));
        }
        if (connection == null) {
            S3Bucket bucket = S3Bucket.connect(location, settings);
            connection = new Connection(bucket, new ConditionalPut(bucket, location));
        }
        return connection;
    }

    /** Holds no connection between reads, as a merge keeps many files open and reads each only now and then. */
    private record Ranges(S3Bucket bucket, String key) implements Input {
        @Override
        public void read(long position, byte[] into, int offset, int length) {
            if (length > 0) {
                bucket.getRange(key, position, into, offset, length);
            }
        }

        @Override
        public int readAhead() {
            return bucket.readAhead();
        }

        @Override
        public void close() {}
    }
}
