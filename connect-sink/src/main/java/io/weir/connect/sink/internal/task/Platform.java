package io.weir.connect.sink.internal.task;

import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.store.api.Env;
import io.weir.store.api.Storage;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** All that is ambient to a task: storage, time, waiting and its writer's thread. A simulation replaces it. */
public interface Platform {
    Platform SYSTEM = new SystemPlatform();

    Storage storage(SinkConfig config);

    Env env(SinkConfig config);

    /** Like {@link System#nanoTime}. */
    long nanoTime();

    /**
     * Waits until {@code done} holds, but no longer than {@code patience}, and returns whether it does. The caller holds
     * no lock.
     *
     * @param monitor is notified when {@code done} may have changed
     */
    boolean await(Object monitor, BooleanSupplier done, Duration patience);

    /** Has the writer stepped until it ends. What it returns is run once the writer has been told to stop. */
    Runnable start(String name, WriterLoop writer);
}
