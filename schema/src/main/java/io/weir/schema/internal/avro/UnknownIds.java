package io.weir.schema.internal.avro;

import io.weir.schema.internal.registry.BoundedCache;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Spares the registry a request for each record of a topic that is full of an id which it does not know. The id may
 * still come, so its answer is only repeated once it has given it several times, and not for long. Thread-safe.
 */
final class UnknownIds<K> {
    static final int REFUSALS_BEFORE_TRUST = 3;
    static final Duration TRUST = Duration.ofSeconds(1);

    private final BoundedCache<K, Refusals> refusals;
    private final InstantSource clock;

    UnknownIds(int capacity, InstantSource clock) {
        this.refusals = new BoundedCache<>(capacity);
        this.clock = clock;
    }

    /** Calls {@code fetch}, or throws what it threw for this key a moment ago. */
    <T> T ask(K key, Supplier<T> fetch) {
        Refusals earlier = refusals.get(key, unused -> new Refusals());
        earlier.repeatIfTrusted(clock.instant());
        try {
            return fetch.get();
        } catch (DataException e) {
            earlier.add(e, clock.instant());
            throw e;
        }
    }

    private static final class Refusals {
        private int count;
        private @Nullable DataException last;
        private Instant at = Instant.EPOCH;

        synchronized void add(DataException refusal, Instant now) {
            count = Math.min(count + 1, REFUSALS_BEFORE_TRUST);
            last = refusal;
            at = now;
        }

        synchronized void repeatIfTrusted(Instant now) {
            if (last != null && count == REFUSALS_BEFORE_TRUST && !now.isBefore(at) && now.isBefore(at.plus(TRUST))) {
                throw new DataException(last.getMessage());
            }
        }
    }
}
