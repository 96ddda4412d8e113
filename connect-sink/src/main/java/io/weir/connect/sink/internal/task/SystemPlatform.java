package io.weir.connect.sink.internal.task;

import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.store.api.Env;
import io.weir.store.api.Storage;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Real storage, real time and a real thread. */
class SystemPlatform implements Platform {
    private static final Logger LOG = LoggerFactory.getLogger(SystemPlatform.class);
    /** Twice this is less than the 5 s that Connect gives a task to stop. */
    private static final long STOP_PATIENCE_MILLIS = 2000;

    @Override
    public Storage storage(SinkConfig config) {
        return config.openStorage();
    }

    @Override
    public Env env(SinkConfig config) {
        return config.env();
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public boolean await(Object monitor, BooleanSupplier done, Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        synchronized (monitor) {
            try {
                long left = patience.toNanos();
                while (left > 0 && !done.getAsBoolean()) {
                    TimeUnit.NANOSECONDS.timedWait(monitor, left);
                    left = deadline - System.nanoTime();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return done.getAsBoolean();
        }
    }

    /** The thread inherits the plugin's class loader, and logs under the task's name. */
    @Override
    public Runnable start(String name, WriterLoop writer) {
        Map<String, String> logContext = Objects.requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
        Thread thread = new Thread(
                () -> {
                    logContext.forEach(MDC::put);
                    writer.run();
                },
                name);
        thread.setDaemon(true);
        thread.start();
        return () -> join(thread);
    }

    private static void join(Thread writer) {
        try {
            writer.join(STOP_PATIENCE_MILLIS);
            writer.interrupt();
            writer.join(STOP_PATIENCE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (writer.isAlive()) {
            LOG.warn("The writer is still waiting for storage. It ends by itself, and cannot write a record twice.");
        }
    }
}
