package io.weir.store.internal.fs;

import io.weir.store.api.WeirException;
import io.weir.store.api.WeirException.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates an object unless it exists, and finds out whose it is. Thread-safe.
 *
 * <p>Only success is a verdict. A PUT whose reply is lost is sent again by the client, and is then refused because of
 * itself, just as if it had lost a race. So each carries a token, and after any failure the object is read back.
 */
final class ConditionalPut {
    private static final Logger LOG = LoggerFactory.getLogger(ConditionalPut.class);
    private static final int MAX_ATTEMPTS = 6;
    private static final int FIRST_BACKOFF_MILLIS = 20;

    private final S3Bucket bucket;
    private final S3Location location;
    private boolean checked;

    ConditionalPut(S3Bucket bucket, S3Location location) {
        this.bucket = bucket;
        this.location = location;
    }

    /** False if someone else has created the object. */
    boolean put(String key, byte[] bytes) {
        checkStore(key.substring(0, key.lastIndexOf('/') + 1));
        return create(key, bytes);
    }

    private boolean create(String key, byte[] bytes) {
        String token = UUID.randomUUID().toString();
        for (int attempt = 1; ; attempt++) {
            try {
                bucket.putIfNoneMatch(key, bytes, token);
                return true;
            } catch (WeirException e) {
                if (e.kind() != Kind.UNAVAILABLE) {
                    throw e;
                }
                Optional<S3Bucket.Content> found = bucket.get(key);
                if (found.isPresent()) {
                    String theirs = found.get().token();
                    // Some stores drop metadata, and Paimon writes none.
                    return theirs != null
                            ? theirs.equals(token)
                            : Arrays.equals(found.get().bytes(), bytes);
                }
                if (attempt == MAX_ATTEMPTS || !S3Failures.isConflict(e)) {
                    throw e;
                }
                backOff(attempt, e);
            }
        }
    }

    /**
     * A store that ignores the condition reports success to every racer, and loses all commits but one. The trial is made
     * beside the first real object, where the credentials are known to allow it.
     */
    private synchronized void checkStore(String folder) {
        if (checked) {
            return;
        }
        String key = folder + "." + UUID.randomUUID() + ".tmp";
        boolean overwrites;
        try {
            create(key, new byte[] {1});
            overwrites = create(key, new byte[] {2});
        } finally {
            discard(key);
        }
        if (overwrites) {
            throw S3Failures.noConditionalWrites(location, "ignores");
        }
        checked = true;
    }

    private void discard(String key) {
        try {
            bucket.delete(List.of(key));
        } catch (WeirException e) {
            LOG.debug("The trial object {} may be left behind. It does no harm.", location.uriOf(key), e);
        }
    }

    private static void backOff(int attempt, WeirException failure) {
        try {
            Thread.sleep(ThreadLocalRandom.current().nextInt(FIRST_BACKOFF_MILLIS << attempt));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure;
        }
    }
}
