package io.weir.connect.sink.internal.write;

import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.schema.internal.event.BinaryFormat;
import io.weir.schema.internal.event.Event;
import io.weir.schema.internal.event.EventReader;
import io.weir.schema.internal.event.SchemaUnavailableException;
import io.weir.schema.internal.event.Skip;
import io.weir.schema.internal.registry.RegistryUnavailableException;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.store.api.Offset;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.api.WriterStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes records, in each partition's order, to their tables. Rows and the offsets that they reach are committed
 * together, table by table, and a record that its table already holds is skipped.
 *
 * <p>One thread only. After any exception it can only be closed; a new one reads the tables' state afresh.
 */
public final class Pipeline implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Pipeline.class);
    /** How often a table gets a snapshot only because filtered records have moved its offsets. */
    private static final long IDLE_OFFSETS_NANOS = Duration.ofMinutes(1).toNanos();
    /** Of one task, in one table's inbox. */
    private static final int MAX_STAGED_BATCHES = 8;

    private final Shared shared;
    private final SinkConfig config;
    private final EventReader reader;
    private final Tables tables;
    private final Router router;
    private final Map<TopicPartition, Source> sources = new LinkedHashMap<>();
    private long idleOffsetsDue;

    public Pipeline(SinkConfig config, Warehouse warehouse, @Nullable BinaryFormat avro, Host host, Tally tally) {
        this.config = config;
        WriteSession session = warehouse.session(config.memory().sessionBytes());
        shared = new Shared(config, warehouse, session, new HashSet<>(), host, tally);
        reader = new EventReader(config.limits(), avro, config.placeholders());
        tables = new Tables(shared);
        router = new Router(config.routing(), tables);
        idleOffsetsDue = host.nanoTime() + IDLE_OFFSETS_NANOS;
        host.assignment().forEach(this::hold);
    }

    /** The offset that its table holds, for each of these partitions whose whole topic goes to one table. */
    public Map<TopicPartition, Long> locate(Set<TopicPartition> partitions) {
        Map<TopicPartition, Long> located = new HashMap<>();
        for (TopicPartition partition : partitions) {
            hold(partition);
            TableSink table = router.soleTable(partition.topic());
            Offset offset = table == null
                    ? null
                    : table.offsets()
                            .committed()
                            .offsets()
                            .get(source(partition).name());
            if (offset != null) {
                located.put(partition, offset.next());
            }
        }
        return located;
    }

    /**
     * Writes records. They become visible with the next commit, if not before.
     *
     * @throws DataException at a bad record that is not tolerated, having committed those before it
     */
    public void write(List<SinkRecord> records) {
        Source source = null;
        for (SinkRecord record : records) {
            if (source == null || !Origins.isFrom(record, source.partition())) {
                source = source(Origins.partition(record));
            }
            source.saw(record);
            writeOnceSchemaIsKnown(record, source);
            source.moveTo(record.originalKafkaOffset() + 1);
        }
        if (batchedBytes() > config.memory().batchBytes()) {
            flushBatches();
        }
    }

    /** Notes that no record below these offsets is still to come, as transforms have dropped the rest. */
    public void advance(Map<TopicPartition, Long> consumed) {
        consumed.forEach((partition, offset) -> source(partition).moveTo(offset));
    }

    /** Whether the memory is spent, so that it is time to commit. */
    public boolean isFull() {
        return shared.session().isFull();
    }

    /** Commits each table that has changed, applies what other tasks have staged, and tells the host how far that reaches. */
    public void commit() {
        shared.host().beforeCommit();
        followSources();
        List<WriterStatus> statuses = commitTables();
        flushBatches();
        shared.host().published(summarize(statuses));
    }

    /** Publishes finished compactions, and starts those that are due. */
    public void upkeep() {
        tables.all().forEach(table -> table.output().upkeep());
    }

    /** Brings the metrics up to date. */
    public void observe() {
        tables.all().forEach(table -> table.output().observe());
    }

    /** Drops all that is uncommitted. */
    @Override
    public void close() {
        shared.session().close();
    }

    private void writeOnceSchemaIsKnown(SinkRecord record, Source source) {
        while (true) {
            try {
                write(record, source);
                return;
            } catch (SchemaUnavailableException e) {
                commit();
                if (e.getCause() instanceof RegistryUnavailableException refusal && refusal.accessDenied()) {
                    throw new ConnectException(e.getMessage(), e); // Waiting would hide what only a person can cure.
                }
                shared.host().awaitRegistry(e);
            }
        }
    }

    private void write(SinkRecord record, Source source) {
        TableSink table = router.soleTable(record.topic());
        if (isWritten(table, record, source)) {
            return;
        }
        try {
            Event event = reader.read(record);
            Skip skip = event.skip();
            if (skip != null) {
                shared.tally().add(skip);
                count(table, TableMeter.Figure.RECORDS_SKIPPED_TOTAL);
            } else {
                String name = router.tableOf(record.topic(), event);
                if (table == null) {
                    table = findOrCreate(name, event);
                    if (isWritten(table, record, source)) {
                        return;
                    }
                }
                apply(table, record, event, source);
            }
        } catch (BadRecordException e) {
            if (hasLostItsDelete(table, record, source)) {
                passOver(table, record, source, e);
            } else {
                count(table, TableMeter.Figure.RECORDS_BAD_TOTAL);
                refuse(record, e);
            }
        }
        if (table != null) {
            table.offsets().follow(source, record.originalKafkaOffset() + 1);
        }
    }

    /** A tombstone may lack a field to route or key by. A rewind may part it from its delete, which a table then holds. */
    private boolean hasLostItsDelete(@Nullable TableSink table, SinkRecord record, Source source) {
        if (record.value() != null) {
            return false;
        }
        return table != null
                ? table.offsets().resumesAt(record, source)
                : source.beginsWith(record) && tables.anyHasReached(source, record.originalKafkaOffset());
    }

    /** Warns, since the record before is not at hand to show that it was the delete. */
    private void passOver(@Nullable TableSink table, SinkRecord tombstone, Source source, BadRecordException cause) {
        LOG.warn(
                "Skipping the tombstone at offset {} of {}, taking the record before it for its delete. {}",
                tombstone.originalKafkaOffset(),
                source.name(),
                cause.getMessage());
        shared.tally().add(Skip.REPEATED_DELETE);
        count(table, TableMeter.Figure.RECORDS_SKIPPED_TOTAL);
    }

    private boolean isWritten(@Nullable TableSink table, SinkRecord record, Source source) {
        if (table == null || !table.offsets().holds(record, source)) {
            return false;
        }
        shared.tally().add(Tally.Count.ALREADY_WRITTEN);
        count(table, TableMeter.Figure.RECORDS_SKIPPED_TOTAL);
        return true;
    }

    private @Nullable TableSink findOrCreate(String name, Event event) {
        TableSink table = tables.find(name);
        return table != null || event.truncates() ? table : tables.create(name, event);
    }

    private void apply(@Nullable TableSink table, SinkRecord record, Event event, Source source) {
        if (!event.truncates()) {
            if (table != null) {
                table.write(record, event, source);
            }
        } else if (table != null && config.appliesTruncates()) {
            table.truncate(record, source);
        } else {
            shared.tally().add(Tally.Count.SKIPPED_TRUNCATES);
            count(table, TableMeter.Figure.RECORDS_SKIPPED_TOTAL);
        }
    }

    private void refuse(SinkRecord record, BadRecordException cause) {
        shared.tally().add(Tally.Count.BAD_RECORDS);
        String message = "Bad record in topic %s, partition %s, at offset %s. %s"
                .formatted(
                        record.originalTopic(),
                        record.originalKafkaPartition(),
                        record.originalKafkaOffset(),
                        cause.getMessage());
        if (config.toleratesBadRecords()) {
            shared.host().report(record, new DataException(message, cause));
            return;
        }
        commit();
        throw new DataException(message + " To pass over such records, set errors.tolerance=all.", cause);
    }

    /** One table's rejection does not keep the others back, or tasks that share many would seldom get through them all. */
    private List<WriterStatus> commitTables() {
        List<WriterStatus> statuses = new ArrayList<>();
        Rejection rejection = null;
        for (TableSink table : tables.all()) {
            try {
                Optional.ofNullable(table.commitRound()).ifPresent(statuses::add);
            } catch (Rejection e) {
                rejection = e;
            }
        }
        if (rejection != null) {
            throw rejection;
        }
        return statuses;
    }

    private Round summarize(List<WriterStatus> statuses) {
        Map<String, Long> stagedFrom = new HashMap<>();
        statuses.forEach(
                status -> status.stagedFrom().forEach((name, from) -> stagedFrom.merge(name, from, Math::min)));
        Map<TopicPartition, Long> durable = new HashMap<>();
        Map<TopicPartition, Long> visible = new HashMap<>();
        sources.forEach((partition, source) -> {
            durable.put(partition, source.next());
            visible.put(partition, Math.min(source.next(), stagedFrom.getOrDefault(source.name(), Long.MAX_VALUE)));
        });
        return new Round(
                durable,
                visible,
                statuses.stream().anyMatch(status -> status.ownInboxDepth() >= MAX_STAGED_BATCHES),
                statuses.stream()
                        .map(WriterStatus::shortestInterval)
                        .max(Comparator.naturalOrder())
                        .orElse(Duration.ZERO));
    }

    /** A partition may own slots of its table, which then wait for this task even if no record comes. */
    private void hold(TopicPartition partition) {
        shared.held().add(source(partition).name());
    }

    /** Keeps a topic's only table open and abreast of it, or a restart would go back over every filtered record. */
    private void followSources() {
        long now = shared.host().nanoTime();
        boolean idleToo = now - idleOffsetsDue >= 0;
        if (idleToo) {
            idleOffsetsDue = now + IDLE_OFFSETS_NANOS;
        }
        for (Source source : sources.values()) {
            TableSink table = router.soleTable(source.partition().topic());
            if (table != null && (idleToo || table.offsets().hasMoved())) {
                table.offsets().follow(source, source.next());
            }
        }
    }

    private static void count(@Nullable TableSink table, TableMeter.Figure figure) {
        if (table != null) {
            table.meter().add(figure, 1);
        }
    }

    private long batchedBytes() {
        long bytes = 0;
        for (TableSink table : tables.all()) {
            bytes += table.output().batch().usedBytes();
        }
        return bytes;
    }

    private void flushBatches() {
        long share = config.memory().batchBytes() / Math.max(1, tables.all().size());
        tables.all().forEach(table -> table.output().flush(share));
    }

    private Source source(TopicPartition partition) {
        return sources.computeIfAbsent(partition, Source::new);
    }
}
