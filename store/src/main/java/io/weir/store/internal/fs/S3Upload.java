package io.weir.store.internal.fs;

import io.weir.store.api.Storage;
import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;

/** An object being written. S3A sends its parts in the background, and nothing is visible before it is finished. */
final class S3Upload implements Storage.Output {
    private final FSDataOutputStream stream;
    private final String key;
    private final S3Failures failures;
    private boolean broken;
    private boolean closed;

    S3Upload(FSDataOutputStream stream, String key, S3Failures failures) {
        this.stream = stream;
        this.key = key;
        this.failures = failures;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            stream.write(bytes, offset, length);
        } catch (IOException | RuntimeException e) {
            broken = true;
            throw failures.unavailable("write", key, e);
        }
    }

    @Override
    public void finish() {
        if (broken || closed) {
            throw new IllegalStateException("The upload of %s has failed or ended.".formatted(key));
        }
        closed = true;
        try {
            stream.close();
        } catch (IOException | RuntimeException e) {
            throw failures.unavailable("write", key, e);
        }
    }

    /** Closing the stream instead would publish what has been written so far. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            stream.abort();
        }
    }
}
