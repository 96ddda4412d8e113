package io.weir.connect.sink.internal.task;

import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.connect.sink.internal.write.Host;
import io.weir.connect.sink.internal.write.Pipeline;
import io.weir.connect.sink.internal.write.Rejection;
import io.weir.connect.sink.internal.write.Tally;
import io.weir.schema.internal.event.BinaryFormat;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The writer's thread. It does all that may wait for storage or the registry, with one pipeline for each epoch. */
final class WriterLoop implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(WriterLoop.class);
    private static final long UPKEEP_NANOS = Duration.ofSeconds(1).toNanos();
    private static final long TALLY_LOG_NANOS = Duration.ofMinutes(1).toNanos();

    private final SinkConfig config;
    private final Warehouse warehouse;
    private final @Nullable BinaryFormat avro;
    private final Handoff handoff;
    private final Tally tally;
    private final boolean reportsBadRecords;
    private final Retries retries;
    private Map<String, Long> loggedTally = Map.of();
    private long tallyLoggedAt = System.nanoTime();

    /** Closes the warehouse when it ends. */
    WriterLoop(SinkConfig config, Warehouse warehouse, Handoff handoff, Tally tally, boolean reportsBadRecords) {
        this.config = config;
        this.warehouse = warehouse;
        this.avro = config.newAvroFormat();
        this.handoff = handoff;
        this.tally = tally;
        this.reportsBadRecords = reportsBadRecords;
        this.retries = new Retries(config.retryBackoff(), config.retryTimeout());
    }

    @Override
    public void run() {
        try (warehouse) {
            while (!handoff.isStopped()) {
                runEpoch();
            }
        } catch (RuntimeException | Error e) {
            if (handoff.fail(e)) {
                LOG.error("The task cannot go on. {}", e.getMessage());
            }
        } finally {
            logTally();
        }
    }

    private void runEpoch() {
        Epoch epoch = new Epoch(handoff.epoch());
        try (Pipeline pipeline = new Pipeline(config, warehouse, avro, epoch, tally)) {
            epoch.serve(pipeline);
        } catch (Superseded e) {
            LOG.debug("Dropping what is uncommitted. {}", e.getMessage());
        } catch (Rejection e) {
            rewind(e, retries.afterRejection(e));
        } catch (WeirException e) {
            if (e.kind() != WeirException.Kind.UNAVAILABLE) {
                throw e;
            }
            rewind(e, retries.afterStorageFailure(e));
        }
    }

    private void rewind(RuntimeException cause, Duration backoff) {
        LOG.warn("Reading the uncommitted records again in {} ms. {}", backoff.toMillis(), cause.getMessage());
        tally.add(Tally.Count.REWINDS);
        handoff.endEpoch();
        handoff.sleep(handoff.epoch(), backoff);
    }

    private void logTally() {
        Map<String, Long> counts = tally.byName();
        if (!counts.equals(loggedTally)) {
            LOG.info("Since the task started: {}", counts);
        }
        loggedTally = counts;
        tallyLoggedAt = System.nanoTime();
    }

    private final class Epoch implements Host {
        private final long id;
        private final DeadLetters deadLetters;
        private long commitDue = System.nanoTime() + config.commitInterval().toNanos();

        Epoch(long id) {
            this.id = id;
            this.deadLetters = new DeadLetters(handoff, id, config.memory().queueBytes());
        }

        /** Ends only by an exception. */
        void serve(Pipeline pipeline) {
            while (true) {
                Work work = handoff.take(id, Duration.ofNanos(Math.min(UPKEEP_NANOS, commitDue - System.nanoTime())));
                if (work instanceof Work.Write write) {
                    pipeline.write(write.records());
                } else if (work instanceof Work.Flush flush) {
                    pipeline.advance(flush.consumed());
                    pipeline.commit();
                    handoff.flushed(flush);
                } else if (work instanceof Work.Locate locate) {
                    handoff.located(
                            id, locate, config.resetsToEarliest() ? pipeline.locate(locate.partitions()) : Map.of());
                } else {
                    pipeline.upkeep();
                }
                if (pipeline.isFull() || System.nanoTime() - commitDue >= 0) {
                    pipeline.commit();
                }
            }
        }

        @Override
        public Set<TopicPartition> assignment() {
            return handoff.assignment();
        }

        @Override
        public Instant now() {
            return config.env().clock().instant();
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
        public void published(Map<TopicPartition, Long> offsets) {
            if (handoff.publish(id, offsets)) {
                retries.progress();
            }
            commitDue = System.nanoTime() + config.commitInterval().toNanos();
            if (System.nanoTime() - tallyLoggedAt >= TALLY_LOG_NANOS) {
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
            handoff.sleep(id, backoff);
            handoff.check(id);
        }
    }
}
