package io.weir.streams.internal.log;

import io.weir.store.api.Offset;
import io.weir.store.api.Table;
import io.weir.store.api.WeirException;
import io.weir.streams.internal.support.Retries;
import io.weir.streams.internal.support.TableAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.errors.StreamsException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table's only writer: a thread that moves the committed log into it, a round each interval. It needs no fencing. A
 * commit stands only if it continues the table's offsets, so a zombie writes the right rows or none.
 */
public final class Archiver implements Archive {
    private static final Logger LOG = LoggerFactory.getLogger(Archiver.class);
    private static final Duration LAST_ROUND = Duration.ofSeconds(10);

    private final Changelog log;
    private final Rounds rounds;
    private final Duration interval;
    private final Pace pace;
    private final Thread thread;
    private final CountDownLatch stop = new CountDownLatch(1);
    private final Set<Integer> active = ConcurrentHashMap.newKeySet();
    // These get one more round, so that a clean shutdown leaves the table complete.
    private final Set<Integer> leaving = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Throwable failure;

    /** What the archiver of one store needs to know. */
    public record Settings(String store, Duration interval, long memoryBytes, boolean isExactlyOnce) {}

    public Archiver(TableAddress.Opened opened, Map<String, Object> streamsConfig, Settings settings) {
        ClientSettings clients = new ClientSettings(streamsConfig);
        log = new Changelog(clients, settings.store, opened);
        interval = settings.interval;
        pace = new Pace(interval, System::nanoTime, this::stopsWithin);
        rounds = new Rounds(opened, log, clients, settings, pace);
        thread = new Thread(this::run, "weir-archiver-" + settings.store);
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((dying, cause) -> {
            LOG.error("Archiving has stopped for good.", cause);
            failure = cause;
        });
    }

    @Override
    public int partitions() {
        return log.partitions();
    }

    @Override
    public Offset archived(Table table, int partition) {
        return log.archived(log.progress(table), partition);
    }

    @Override
    public Offset checked(Table table, int partition) {
        return log.archived(Retries.get(() -> log.checkedProgress(table, Set.of(partition))), partition);
    }

    @Override
    public synchronized void register(int partition) {
        active.add(partition);
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
    }

    @Override
    public synchronized void unregister(int partition) {
        if (active.remove(partition)) {
            leaving.add(partition);
        }
    }

    @Override
    public void logged(byte[] entry) {
        requireRunning();
    }

    @Override
    public void tick(long nowMillis) {
        requireRunning();
    }

    @Override
    public long lag(int partition) {
        return rounds.lag(partition);
    }

    /** What the last round leaves stays in the log, for the partition's next owner. */
    @Override
    public void close() {
        stop.countDown();
        try {
            thread.join(LAST_ROUND.toMillis());
            thread.interrupt();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            log.close();
        }
    }

    private void requireRunning() {
        Throwable cause = failure;
        if (cause != null) {
            throw new StreamsException("Archiving has stopped. " + cause.getMessage(), cause);
        }
    }

    private void run() {
        try (rounds) {
            long pause = interval.toNanos();
            boolean isLast = false;
            while (!isLast) {
                isLast = stopsWithin(pause);
                if (Thread.interrupted()) {
                    LOG.debug("The last round took too long.");
                    return;
                }
                pace.beginRound();
                pause = round() ? pace.endRound() : pace.failRound();
            }
        }
    }

    /** Waits that long, or until the archiver is closed. */
    private boolean stopsWithin(long nanos) {
        try {
            return stop.await(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    private boolean round() {
        try {
            rounds.archive(takePartitions());
            return true;
        } catch (LogMismatchException e) {
            throw e;
        } catch (WeirException | KafkaException e) {
            if (e instanceof WeirException weir && !mayPass(weir.kind())) {
                throw e;
            }
            LOG.warn("Archiving starts again from the table's offsets. {}", e.getMessage());
            rounds.reset();
            return false;
        }
    }

    /** A file can be missing because another instance has expired it. */
    private static boolean mayPass(WeirException.Kind kind) {
        return kind == WeirException.Kind.UNAVAILABLE || kind == WeirException.Kind.CORRUPT;
    }

    private synchronized Set<Integer> takePartitions() {
        Set<Integer> partitions = new TreeSet<>(active);
        partitions.addAll(leaving);
        leaving.clear();
        return partitions;
    }
}
