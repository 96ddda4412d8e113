package io.weir.store.internal.commit;

import io.weir.store.api.WeirException;
import io.weir.store.internal.meta.SnapshotFile;
import io.weir.store.internal.meta.TableDir;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;

/**
 * Keeps offsets from being lost to expiry. A consumer file, the pin, stops Paimon from expiring the last snapshot that
 * has them. A marker file shows that there were some, so that a loss is an error and not a silent restart.
 */
public final class OffsetGuard {
    /** The pin's consumer name. Weir's own expiry goes by {@link #oldestNeeded} instead. */
    public static final String PIN = "weir-offsets";

    private static final String MARKER = "weir/marker";
    private static final Duration PIN_INTERVAL = Duration.ofMinutes(1);

    private final TableDir dir;
    private Instant nextPin = Instant.MIN;
    private boolean marked;

    OffsetGuard(TableDir dir) {
        this.dir = dir;
    }

    /** The id of the snapshot that holds the table's offsets; {@code latest}'s own if there are none. */
    public static long oldestNeeded(TableDir dir, SnapshotFile latest) {
        SnapshotFile holder = Ledger.walkBack(dir, latest);
        return Ledger.hasOffsets(holder.properties()) ? holder.id() : latest.id();
    }

    static void checkNothingLost(TableDir dir) {
        if (dir.files().read(MARKER).isPresent()) {
            throw new WeirException(
                    WeirException.Kind.CORRUPT,
                    ("Cannot find the offsets of %s: another program has expired every snapshot that held them."
                                    + " To go on without them, which may repeat or skip input, delete %s.")
                            .formatted(dir.name(), dir.files().describe(MARKER)));
        }
    }

    /** Before a commit that carries offsets. A pin that lags is safe, so it moves only now and then. */
    void pin(long snapshotId) {
        Instant now = dir.env().clock().instant();
        if (!now.isBefore(nextPin)) {
            dir.consumers().set(PIN, snapshotId);
            nextPin = now.plus(PIN_INTERVAL);
        }
    }

    /** Once offsets are known to be committed, and never before. */
    void mark() {
        if (!marked && dir.files().read(MARKER).isEmpty()) {
            byte[] note = "This table's snapshots hold source offsets.\n".getBytes(StandardCharsets.UTF_8);
            dir.storage().putIfAbsent(dir.files().path(MARKER), note);
        }
        marked = true;
    }
}
