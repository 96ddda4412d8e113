package io.weir.schema.internal.registry;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a registry's trouble from costing a converter its record. Connect lets {@code errors.tolerance=all} drop a
 * record on any {@link Exception} from a converter, a retriable one too, and gives converters no way to pause. So an
 * outage is waited out here, and giving up is an {@link Error}, which fails the task with the record still unread.
 */
public final class OutageGuard {
    private static final Logger LOG = LoggerFactory.getLogger(OutageGuard.class);
    private static final long PAUSE_MILLIS = 500;
    private static final long WARNING_INTERVAL_MILLIS = 30_000;

    private final long patienceMillis;

    /** Waits for ever if {@code patienceMillis} is negative. */
    public OutageGuard(long patienceMillis) {
        this.patienceMillis = patienceMillis < 0 ? Long.MAX_VALUE : patienceMillis;
    }

    public <T> T call(Supplier<T> action) {
        long start = System.nanoTime();
        long nextWarning = 0;
        while (true) {
            try {
                return action.get();
            } catch (RegistryUnavailableException e) {
                long waited = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
                if (e.accessDenied() || waited >= patienceMillis) {
                    throw new TaskFailure(e);
                }
                if (waited >= nextWarning) {
                    LOG.warn("Holding a record until the registry answers. {}", e.getMessage());
                    nextWarning = waited + WARNING_INTERVAL_MILLIS;
                }
                pause(e);
            }
        }
    }

    private static void pause(RegistryUnavailableException outage) {
        try {
            Thread.sleep(PAUSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TaskFailure(outage);
        }
    }

    private static final class TaskFailure extends Error {
        private static final long serialVersionUID = 1;

        TaskFailure(RegistryUnavailableException cause) {
            super(cause.getMessage() + " Then restart the task; no record was skipped.", cause);
        }
    }
}
