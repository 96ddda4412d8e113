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
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Takes records, in each partition's order, to their tables. Rows and the offsets that they reach are committed
 * together, table by table, and a record that its table already holds is skipped.
 *
 * <p>One thread only. After any exception it can only be closed; a new one reads the tables' state afresh.
 */
public final class Pipeline implements AutoCloseable {
    /** How often a table gets a snapshot only because filtered records have moved its offsets. */
    private static final Duration IDLE_OFFSETS_INTERVAL = Duration.ofMinutes(1);

    private final Shared shared;
    private final SinkConfig config;
    private final EventReader reader;
    private final Tables tables;
    private final Router router;
    private final Map<TopicPartition, Source> sources = new HashMap<>();
    private Instant idleOffsetsDue;

    public Pipeline(SinkConfig config, Warehouse warehouse, @Nullable BinaryFormat avro, Host host, Tally tally) {
        this.config = config;
        shared = new Shared(config, warehouse, warehouse.session(config.memory().sessionBytes()), host, tally);
        reader = new EventReader(config.limits(), avro);
        tables = new Tables(shared);
        router = new Router(config.routing(), tables);
        idleOffsetsDue = host.now().plus(IDLE_OFFSETS_INTERVAL);
    }

    /** The offset that its table holds, for each of these partitions whose whole topic goes to one table. */
    public Map<TopicPartition, Long> locate(Set<TopicPartition> partitions) {
        Map<TopicPartition, Long> located = new HashMap<>();
        for (TopicPartition partition : partitions) {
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
            source.saw(record.timestamp());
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

    /** Commits each table that has changed, and then tells the host how far that reaches. */
    public void commit() {
        shared.host().beforeCommit();
        followSources();
        for (TableSink table : tables.all()) {
            if (!table.output().commit()) {
                table.output().upkeep();
            }
        }
        flushBatches();
        Map<TopicPartition, Long> reached = new HashMap<>();
        sources.forEach((partition, source) -> reached.put(partition, source.next()));
        shared.host().published(reached);
    }

    /** Publishes finished compactions, and starts those that are due. */
    public void upkeep() {
        tables.all().forEach(table -> table.output().upkeep());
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
            refuse(record, e);
        }
        if (table != null) {
            table.offsets().follow(source, record.originalKafkaOffset() + 1);
        }
    }

    private boolean isWritten(@Nullable TableSink table, SinkRecord record, Source source) {
        if (table == null || !table.offsets().holds(record, source)) {
            return false;
        }
        shared.tally().add(Tally.Count.ALREADY_WRITTEN);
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

    /** Keeps a topic's only table abreast of it, or a restart would go back over every filtered record. */
    private void followSources() {
        Instant now = shared.host().now();
        boolean idleToo = !now.isBefore(idleOffsetsDue);
        if (idleToo) {
            idleOffsetsDue = now.plus(IDLE_OFFSETS_INTERVAL);
        }
        for (Source source : sources.values()) {
            TableSink table = router.soleTable(source.partition().topic());
            if (table != null && (idleToo || table.offsets().hasMoved())) {
                table.offsets().follow(source, source.next());
            }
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
