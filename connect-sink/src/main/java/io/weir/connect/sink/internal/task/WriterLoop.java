package io.weir.connect.sink.internal.task;

import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.connect.sink.internal.write.Host;
import io.weir.connect.sink.internal.write.Pipeline;
import io.weir.connect.sink.internal.write.Rejection;
import io.weir.connect.sink.internal.write.Round;
import io.weir.connect.sink.internal.write.Tally;
import io.weir.schema.internal.event.BinaryFormat;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does all that may wait for storage or the registry, step by step, with one pipeline for each epoch. One thread only. */
public final class WriterLoop {
    private static final Logger LOG = LoggerFactory.getLogger(WriterLoop.class);
    private static final long UPKEEP_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long TALLY_LOG_NANOS = Duration.ofMinutes(1).toNanos();

    private final SinkConfig config;
    private final Platform platform;
    private final Warehouse warehouse;
    private final @Nullable BinaryFormat avro;
    private final Handoff handoff;
    private final Tally tally;
    private final boolean reportsBadRecords;
    private final Retries retries;
    private final Map<String, Long> generations = new HashMap<>();
    private @Nullable Epoch epoch;
    private long backoffEnds;
    private boolean ended;
    private Map<String, Long> loggedTally = Map.of();
    private long tallyLoggedAt;

    /** Closes the warehouse when it ends. */
    WriterLoop(
            SinkConfig config,
            Platform platform,
            Warehouse warehouse,
            Handoff handoff,
            Tally tally,
            boolean reportsBadRecords) {
        this.config = config;
        this.platform = platform;
        this.warehouse = warehouse;
        this.avro = config.newAvroFormat();
        this.handoff = handoff;
        this.tally = tally;
        this.reportsBadRecords = reportsBadRecords;
        retries = new Retries(config, platform);
        backoffEnds = platform.nanoTime();
        tallyLoggedAt = backoffEnds;
    }

    /** Does one piece of work, or returns false if none is due. A failure comes out of the task's next {@code put}. */
    public boolean step() {
        if (ended) {
            return false;
        }
        try {
            if (!handoff.isStopped()) {
                return stepOrRewind();
            }
            end();
        } catch (RuntimeException | Error e) {
            if (handoff.fail(e)) {
                LOG.error("The task cannot go on. {}", e.getMessage());
            }
        }
        return true;
    }

    public boolean isEnded() {
        return ended;
    }

    void run() {
        while (!ended) {
            if (step()) {
                continue;
            }
            if (epoch == null) {
                platform.await(handoff, handoff::isStopped, until(backoffEnds));
            } else {
                epoch.awaitWork();
            }
        }
    }

    private boolean stepOrRewind() {
        try {
            if (epoch == null) {
                if (!isPast(backoffEnds)) {
                    return false;
                }
                epoch = new Epoch(handoff.epoch());
            }
            return epoch.step();
        } catch (Superseded e) {
            closeEpoch();
        } catch (Rejection e) {
            rewind(e, retries.afterRejection(e));
        } catch (WeirException e) {
            if (e.kind() != WeirException.Kind.UNAVAILABLE) {
                throw e;
            }
            rewind(e, retries.afterStorageFailure(e));
        }
        return true;
    }

    private void rewind(RuntimeException cause, Duration backoff) {
        LOG.warn("Reading the uncommitted records again in {} ms. {}", backoff.toMillis(), cause.getMessage());
        tally.add(Tally.Count.REWINDS);
        handoff.endEpoch();
        closeEpoch();
        backoffEnds = platform.nanoTime() + backoff.toNanos();
    }

    private void closeEpoch() {
        Epoch over = epoch;
        epoch = null;
        if (over != null) {
            over.pipeline.close();
        }
    }

    private void end() {
        ended = true;
        logTally();
        try (warehouse) {
            closeEpoch();
        }
    }

    private void logTally() {
        Map<String, Long> counts = tally.byName();
        if (!counts.equals(loggedTally)) {
            LOG.info("Since the task started: {}", counts);
        }
        loggedTally = counts;
        tallyLoggedAt = platform.nanoTime();
    }

    private boolean isPast(long time) {
        return platform.nanoTime() - time >= 0;
    }

    private Duration until(long time) {
        return Duration.ofNanos(time - platform.nanoTime());
    }

    private final class Epoch implements Host {
        private final long id;
        private final DeadLetters deadLetters;
        private final Pipeline pipeline;
        private long commitDue = platform.nanoTime() + config.commitInterval().toNanos();
        private long upkeepDue = platform.nanoTime() + UPKEEP_NANOS;
        private long metricsDue = upkeepDue;
        private boolean congested;

        Epoch(long id) {
            this.id = id;
            deadLetters = new DeadLetters(handoff, platform, id, config.memory().queueBytes());
            pipeline = new Pipeline(config, warehouse, avro, this, tally);
        }

        boolean step() {
            handoff.check(id);
            if (isPast(metricsDue)) {
                pipeline.observe();
                metricsDue = platform.nanoTime() + UPKEEP_NANOS;
            }
            if (pipeline.isFull() || isPast(commitDue)) {
                pipeline.commit();
                return true;
            }
            Work work = handoff.take(id, !congested);
            if (work instanceof Work.Write write) {
                pipeline.write(write.records());
            } else if (work instanceof Work.Flush flush) {
                pipeline.advance(flush.consumed());
                pipeline.commit();
                handoff.flushed(flush);
            } else if (work instanceof Work.Locate locate) {
                Map<TopicPartition, Long> inTables = pipeline.locate(locate.partitions());
                handoff.located(id, locate, config.resetsToEarliest() ? inTables : Map.of());
            } else if (isPast(upkeepDue)) {
                pipeline.upkeep();
                upkeepDue = platform.nanoTime() + UPKEEP_NANOS;
            } else {
                return false;
            }
            return true;
        }

        void awaitWork() {
            long next = commitDue - upkeepDue < 0 ? commitDue : upkeepDue;
            platform.await(handoff, () -> handoff.hasWork(id, !congested), until(next));
        }

        @Override
        public Set<TopicPartition> assignment() {
            return handoff.assignment();
        }

        @Override
        public long nanoTime() {
            return platform.nanoTime();
        }

        /** Connect resets only a stopped connector, so this task has outlived its stop, and its position is void. */
        @Override
        public void checkGeneration(String table, long generation) {
            if (generation > generations.computeIfAbsent(table, unused -> generation)) {
                throw new ConnectException(
                        "The offsets in table %s were changed while this task ran. Restart the task to go on from them."
                                .formatted(table));
            }
        }

        @Override
        public void report(SinkRecord record, DataException error) {
            if (reportsBadRecords) {
                deadLetters.add(record, error);
            } else {
                LOG.warn("Passing over a record, with no dead-letter topic to send it to. {}", error.getMessage());
            }
        }

        @Override
        public void beforeCommit() {
            deadLetters.awaitAll();
            handoff.check(id);
        }

        @Override
        public void published(Round round) {
            if (handoff.publish(id, round)) {
                retries.progress();
            }
            congested = round.congested();
            // Only a commit shows that the inbox has drained, so a task that waits for that looks more often.
            long wanted = Math.min(config.commitInterval().toNanos(), congested ? UPKEEP_NANOS : Long.MAX_VALUE);
            commitDue = platform.nanoTime()
                    + Math.max(wanted, round.shortestInterval().toNanos());
            if (isPast(tallyLoggedAt + TALLY_LOG_NANOS)) {
                logTally();
            }
        }

        @Override
        public void awaitStorage(WeirException cause) {
            pause("Repeating a commit of unknown outcome", cause, retries.afterStorageFailure(cause));
        }

        @Override
        public void awaitRegistry(RuntimeException cause) {
            pause("Asking the schema registry again", cause, retries.next());
        }

        private void pause(String plan, RuntimeException cause, Duration backoff) {
            LOG.warn("{} in {} ms. {}", plan, backoff.toMillis(), cause.getMessage());
            platform.await(handoff, () -> handoff.isOver(id), backoff);
            handoff.check(id);
        }
    }
}
