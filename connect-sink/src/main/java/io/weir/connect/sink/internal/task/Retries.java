package io.weir.connect.sink.internal.task;

import io.weir.connect.sink.internal.config.Settings;
import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.connect.sink.internal.write.Rejection;
import io.weir.store.api.WeirException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.apache.kafka.connect.errors.ConnectException;

/** Says how long to wait after a setback, and when there have been too many without progress. One thread only. */
final class Retries {
    private static final int MAX_REJECTIONS = 10;
    private static final int MAX_DOUBLINGS = 6;

    private final Duration firstBackoff;
    private final Duration timeout;
    private final Platform platform;
    private final RandomGenerator random;
    /** By table, since tasks may collide once in each new one, and new ones may keep coming. */
    private final Map<String, Integer> rejections = new HashMap<>();

    private int setbacks;
    private boolean storageFailing;
    private long storageFailingSince;

    Retries(SinkConfig config, Platform platform) {
        this.firstBackoff = config.retryBackoff();
        this.timeout = config.retryTimeout();
        this.platform = platform;
        this.random = platform.env(config).random();
    }

    void progress() {
        setbacks = 0;
        rejections.clear();
        storageFailing = false;
    }

    Duration afterStorageFailure(WeirException cause) {
        if (!storageFailing) {
            storageFailing = true;
            storageFailingSince = platform.nanoTime();
        }
        if (Duration.ofNanos(platform.nanoTime() - storageFailingSince).compareTo(timeout) >= 0) {
            throw new ConnectException(
                    "Storage has kept failing for %s ms (%s): %s Nothing is lost; restart the task once storage is back."
                            .formatted(timeout.toMillis(), Settings.RETRY_TIMEOUT, cause.getMessage()),
                    cause);
        }
        return next();
    }

    Duration afterRejection(Rejection cause) {
        if (rejections.merge(cause.table(), 1, Integer::sum) >= MAX_REJECTIONS) {
            throw new ConnectException(
                    "%s commits in a row were rejected. %s Stop the table's other writer, then restart the task."
                            .formatted(MAX_REJECTIONS, cause.getMessage()),
                    cause);
        }
        return next();
    }

    /** After a setback that is waited out however long it lasts. */
    Duration next() {
        long nanos = firstBackoff.toNanos() << setbacks;
        setbacks = Math.min(MAX_DOUBLINGS, setbacks + 1);
        // Tasks that collided once should not again.
        return Duration.ofNanos(nanos - random.nextLong(nanos / 2));
    }
}
