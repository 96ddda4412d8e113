package io.weir.streams.internal.dedup;

import static java.util.Objects.requireNonNull;

import io.weir.streams.internal.log.Archive;
import io.weir.streams.internal.log.LogEntry;
import io.weir.streams.internal.support.Gauges;
import io.weir.streams.internal.support.Refresher;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Logs and forwards each winner, in the call that brings it. A duplicate writes nothing. */
public final class DedupProcessor<K, V> implements FixedKeyProcessor<K, V, V> {
    private static final String LATE =
            "Its window reaches a partition that may have expired. A longer partition.expiration-time would keep that.";

    /**
     * The thread then offers its processor to others. It never waits for a disk, so on a busy machine it would outrun the
     * sending of its records, which would pile up on the heap.
     */
    private static final int WINNERS_PER_TURN = 32;

    private final Tuning tuning;
    private final Undecided<K, V> onLate;
    private final Undecided<K, V> onInvalid;
    private @Nullable Active active;

    /** Handles a record that cannot be deduplicated. */
    @FunctionalInterface
    public interface Undecided<K, V> {
        boolean forwards(FixedKeyRecord<K, V> record, String reason);
    }

    public DedupProcessor(Tuning tuning, Undecided<K, V> onLate, Undecided<K, V> onInvalid) {
        this.tuning = tuning;
        this.onLate = onLate;
        this.onInvalid = onInvalid;
    }

    @Override
    public void init(FixedKeyProcessorContext<K, V> context) {
        close();
        active = new Active(context, context.getStateStore(tuning.name()));
    }

    @Override
    public void process(FixedKeyRecord<K, V> record) {
        requireNonNull(active).process(record);
    }

    @Override
    public void close() {
        if (active != null) {
            active.close();
            active = null;
        }
    }

    /** The processor while its task runs. */
    private final class Active {
        private final FixedKeyProcessorContext<K, V> context;
        private final Evidence evidence;
        private final KeyValueStore<byte[], byte[]> log;
        private final Archive archive;
        private final Layout layout;
        private final Candidate<V> candidate;
        private final Mistakes mistakes;
        private final int task;
        private final Gauges gauges;
        private final Cancellable ticks;
        private final LogEntry entry = new LogEntry();
        private final AtomicLong winners = new AtomicLong();
        private final AtomicLong duplicates = new AtomicLong();
        private final AtomicLong late = new AtomicLong();
        private final AtomicLong invalid = new AtomicLong();
        private TopicPartition source = LogEntry.NO_SOURCE;
        private long offset;

        Active(FixedKeyProcessorContext<K, V> context, DedupStore<V> store) {
            this.context = context;
            Instance instance = store.opened().lease().resource();
            evidence = store.opened().evidence();
            log = store.opened().log();
            archive = instance.archive();
            layout = instance.layout();
            task = context.taskId().partition();
            candidate = new Candidate<>(layout, store.design(), task);
            mistakes = new Mistakes(layout, store.design().window(), archive.partitions());
            // A standby is promoted without a new init, and the log may have been trimmed past the view meanwhile.
            archive.checked(layout.table(), task);
            instance.applyStagedRows();
            evidence.catchUp();
            archive.register(task);
            ticks = context.schedule(Refresher.tick(tuning.interval()), PunctuationType.WALL_CLOCK_TIME, now -> {
                archive.tick(now);
                evidence.poll(now);
            });
            gauges = new Gauges(context.metrics(), "weir-first-row-metrics", context.taskId(), tuning.name())
                    .add("winners-total", "Records that came first.", winners::get)
                    .add("duplicates-total", "Records that were dropped as duplicates.", duplicates::get)
                    .add("late-total", "Records that went to onLate.", late::get)
                    .add("invalid-total", "Records that went to onInvalid.", invalid::get)
                    .add("archive-lag", "Offsets of the log that are not in the table.", () -> archive.lag(task));
            evidence.describe(gauges);
        }

        @SuppressWarnings("ThreadPriorityCheck") // Nothing depends on the yield but the producer's backlog.
        void process(FixedKeyRecord<K, V> record) {
            try {
                candidate.set(record.value(), record.timestamp());
            } catch (IllegalArgumentException e) {
                leave(record, onInvalid, invalid, String.valueOf(e.getMessage()));
                return;
            }
            int bucket = ownBucket();
            noteSource();
            mistakes.check(record.key(), candidate.time());
            boolean isDuplicate = !evidence.isLate(candidate.time()) && evidence.has(candidate, bucket, source, offset);
            // Asked again, since a probe that had to recover has moved the view.
            if (evidence.isLate(candidate.time())) {
                leave(record, onLate, late, LATE);
            } else if (isDuplicate) {
                duplicates.incrementAndGet();
            } else {
                byte[] value = entry.encode(candidate.time(), bucket, source, offset, candidate.encoded());
                archive.logged(value);
                log.put(Arrays.copyOf(candidate.key().bytes(), candidate.key().length(0)), value);
                evidence.add(candidate, bucket);
                long count = winners.incrementAndGet();
                context.forward(record);
                if (count % WINNERS_PER_TURN == 0) {
                    Thread.yield();
                }
            }
        }

        void close() {
            archive.unregister(task);
            ticks.cancel();
            gauges.close();
        }

        private void leave(FixedKeyRecord<K, V> record, Undecided<K, V> handler, AtomicLong count, String reason) {
            count.incrementAndGet();
            if (handler.forwards(record, reason)) {
                context.forward(record);
            }
        }

        private int ownBucket() {
            int bucket = candidate.bucket();
            int owner = layout.taskOf(bucket, archive.partitions());
            if (owner != task) {
                throw new StreamsException(
                        "Cannot deduplicate in %s: a record of bucket %s, which is task %s's, came to task %s. Put repartition(firstRow.byBucket(...)) before the processor."
                                .formatted(layout.table().name(), bucket, owner, task));
            }
            return bucket;
        }

        private void noteSource() {
            RecordMetadata metadata = context.recordMetadata().orElse(null);
            if (metadata == null || metadata.topic() == null) {
                source = LogEntry.NO_SOURCE;
                offset = -1;
                return;
            }
            if (metadata.partition() != source.partition() || !metadata.topic().equals(source.topic())) {
                source = new TopicPartition(metadata.topic(), metadata.partition());
            }
            offset = metadata.offset();
        }
    }
}
