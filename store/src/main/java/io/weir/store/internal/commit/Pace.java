package io.weir.store.internal.commit;

import io.weir.store.api.Snapshot;
import java.time.Clock;
import java.time.Duration;

/** Works out how often a writer can commit. A table takes one snapshot at a time, and a lost race wastes an attempt. */
final class Pace {
    /** With the table busy a third of the time, a commit takes about one and a half attempts. */
    private static final int SLACK = 3;

    private final Clock clock;
    private long attemptStart;
    private double attemptMillis;
    private long lastAppend = Long.MAX_VALUE;
    private int writers;

    Pace(Clock clock) {
        this.clock = clock;
    }

    void attemptBegins() {
        attemptStart = clock.millis();
    }

    void landed(Change change, long snapshotId, Ledger ledger) {
        double millis = (double) Math.max(0, clock.millis() - attemptStart);
        // Capped, since an attempt whose outcome was unknown includes the wait for storage to return.
        attemptMillis += (Math.min(millis, 1000 + 4 * attemptMillis) - attemptMillis) / 4;
        if (change.kind() == Snapshot.Kind.APPEND) {
            writers = ledger.writersAfter(lastAppend);
            lastAppend = snapshotId;
        }
    }

    /** Zero for a writer that is alone. */
    Duration shortestInterval() {
        return Duration.ofMillis(writers <= 1 ? 0 : Math.round(SLACK * writers * attemptMillis));
    }
}
