package io.weir.streams.internal.log;

import io.weir.store.api.Offset;
import io.weir.store.api.Progress;
import io.weir.store.api.Table;
import io.weir.streams.internal.support.TableAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The archiver's work: read the log from the table's offsets, commit it as one snapshot, and trim it. One thread only. */
final class Rounds implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Rounds.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final int MOST_EMPTY_POLLS = 25;
    private static final long MOST_BYTES = 1L << 30;

    /** The log keeps archived entries for so many intervals, so that a standby seldom finds its next one gone. */
    private static final int TRIM_DELAY = 6;

    private final TableAddress.Opened opened;
    private final Changelog log;
    private final ClientSettings clients;
    private final Archiver.Settings settings;
    private final Pace pace;
    private final Map<Integer, Long> archived = new ConcurrentHashMap<>();
    private final Map<Integer, Long> ends = new ConcurrentHashMap<>();
    private final Deque<Map<Integer, Long>> history = new ArrayDeque<>();
    private Map<Integer, Long> trimmed = Map.of();
    private @Nullable KafkaConsumer<?, ?> consumer;
    private @Nullable Run run;

    /**
     * An open writer, and the offsets that it has reached.
     *
     * @param unread where reading goes on, which is beyond {@code next} after aborted records and transactions' markers
     */
    private record Run(Table table, EntryWriter writer, Map<Integer, Long> next, Map<Integer, Long> unread) {}

    Rounds(TableAddress.Opened opened, Changelog log, ClientSettings clients, Archiver.Settings settings, Pace pace) {
        this.opened = opened;
        this.log = log;
        this.clients = clients;
        this.settings = settings;
        this.pace = pace;
    }

    void archive(Set<Integer> partitions) {
        if (partitions.isEmpty()) {
            reset();
            return;
        }
        // Before the table is asked anything, so that the lag grows while that is down.
        ends.putAll(log.offsets(partitions, OffsetSpec.latest()));
        Run current = continueOrOpen(partitions);
        trim(current.next);
        Map<Integer, Offset> reached = read(current);
        if (reached.isEmpty()) {
            current.writer.upkeep();
            return;
        }
        current.writer.commit(reached.entrySet().stream()
                .collect(Collectors.toMap(each -> log.name(each.getKey()), Map.Entry::getValue)));
        reached.forEach((partition, offset) -> current.next.put(partition, offset.next()));
        archived.putAll(current.next);
    }

    /** Thread-safe. */
    long lag(int partition) {
        return Math.max(0, ends.getOrDefault(partition, 0L) - archived.getOrDefault(partition, Long.MAX_VALUE));
    }

    /** Drops whatever is not committed. */
    void reset() {
        Run ended = run;
        run = null;
        if (ended != null) {
            ended.writer.close();
        }
    }

    @Override
    public void close() {
        try {
            reset();
        } finally {
            if (consumer != null) {
                consumer.close();
            }
        }
    }

    private Run continueOrOpen(Set<Integer> partitions) {
        Table table = run == null ? opened.table() : run.table;
        Progress progress = log.checkedProgress(table, partitions);
        Map<Integer, Long> next = new HashMap<>();
        partitions.forEach(partition ->
                next.put(partition, log.archived(progress, partition).next()));
        archived.putAll(next);
        if (run == null || !run.next.equals(next)) {
            reset();
            run = new Run(table, new EntryWriter(opened, settings.memoryBytes(), progress), next, new HashMap<>(next));
        }
        return run;
    }

    /**
     * Reads up to the log's present end or the gate, and returns the partitions that moved. It takes them one at a time,
     * so that each has the whole write buffer and spills seldom.
     */
    private Map<Integer, Offset> read(Run current) {
        Map<TopicPartition, Long> gate = settings.isExactlyOnce() ? null : log.committedInput();
        Map<TopicPartition, Long> readable = consumer()
                .endOffsets(current.next.keySet().stream().map(log::partition).toList());
        Map<Integer, Offset> reached = new HashMap<>();
        readable.forEach((partition, end) -> readPartition(current, partition, end, gate)
                .ifPresent(offset -> reached.put(partition.partition(), offset)));
        return reached;
    }

    private Optional<Offset> readPartition(
            Run current, TopicPartition partition, long end, @Nullable Map<TopicPartition, Long> gate) {
        long position = Objects.requireNonNull(current.unread.get(partition.partition()));
        if (position >= end) {
            return Optional.empty();
        }
        KafkaConsumer<?, ?> reader = consumer();
        reader.assign(List.of(partition));
        reader.seek(partition, position);
        Pass pass = new Pass(current.writer, gate, MOST_BYTES / current.next.size());
        pace.beginReading();
        while (position < end && pass.wantsMore()) {
            pace.rest();
            pass.take(poll(reader, partition)).ifPresent(gated -> reader.seek(partition, gated));
            if (reader.position(partition) == position) {
                break;
            }
            position = reader.position(partition);
        }
        current.unread.put(partition.partition(), position);
        return pass.reached();
    }

    /** Waits until the position moves, which it does without any record where a transaction was aborted. */
    private static ConsumerRecords<?, ?> poll(KafkaConsumer<?, ?> reader, TopicPartition partition) {
        long before = reader.position(partition);
        for (int polls = 0; polls < MOST_EMPTY_POLLS; polls++) {
            ConsumerRecords<?, ?> polled = reader.poll(POLL);
            if (reader.position(partition) != before) {
                return polled;
            }
        }
        LOG.warn("The broker has sent nothing of {} from offset {}. The next round asks again.", partition, before);
        return ConsumerRecords.empty();
    }

    /** Leaves the last archived entry, from which a restore starts. */
    private void trim(Map<Integer, Long> committed) {
        history.add(Map.copyOf(committed));
        if (history.size() <= TRIM_DELAY) {
            return;
        }
        Map<Integer, Long> before = new HashMap<>();
        history.remove().forEach((partition, old) -> {
            long limit = Math.min(old, committed.getOrDefault(partition, 0L)) - 1;
            if (limit > 0) {
                before.put(partition, limit);
            }
        });
        if (!before.isEmpty() && !before.equals(trimmed)) {
            trimmed = before;
            try {
                log.trim(before);
            } catch (ApiException e) {
                // Such as a missing permission, which must not keep winners out of the table.
                LOG.warn("The log of {} stays untrimmed, and grows. {}", opened.name(), e.toString());
            }
        }
    }

    private KafkaConsumer<?, ?> consumer() {
        if (consumer == null) {
            Map<String, Object> config = clients.consumer(settings.store());
            // A view of the fetched bytes spares a copy, but the application's interceptors expect arrays.
            consumer = config.containsKey(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG)
                    ? new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer())
                    : new KafkaConsumer<>(config, new ByteBufferDeserializer(), new ByteBufferDeserializer());
        }
        return consumer;
    }
}
