package io.weir.schema.internal.event;

import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads records of any converter, and recognises their envelopes. One thread only. */
public final class EventReader {
    private static final int REMEMBERED_PARTITIONS = 10_000;

    private record Partition(String topic, @Nullable Integer number) {}

    private record Delete(long offset, @Nullable Object key) {}

    private final Tape tape;
    private final Event event;
    private final Debezium debezium;
    private final Canal canal;
    private final Map<Partition, Delete> lastDeletes = new HashMap<>();

    /** Bytes are JSON, unless {@code binary} accepts them. */
    public EventReader(Limits limits, @Nullable BinaryFormat binary) {
        this(limits, binary, new Placeholders(Placeholders.STOCK));
    }

    public EventReader(Limits limits, @Nullable BinaryFormat binary, Placeholders placeholders) {
        debezium = new Debezium(placeholders);
        tape = new Tape(limits);
        event = new Event(tape, new Formats(tape, limits, binary));
        canal = new Canal(limits);
    }

    /**
     * What a record means. The result is reused by the next call.
     *
     * @throws BadRecordException if the record is malformed or past a limit
     * @throws SchemaUnavailableException if it should be read again later
     */
    public Event read(SinkRecord record) {
        event.open(record);
        if (tape.isNull(Event.ROOT)) {
            readTombstone(record);
        } else if (!(mayBeEnvelope() && (debezium.read(event) || canal.read(event) || Maxwell.read(event)))) {
            debezium.readRow(event);
        } else if (event.operation() == Operation.DELETE && event.origin().isDebezium()) {
            rememberDelete(record);
        }
        return event;
    }

    /** One pass over the names spares plain events the tests for each kind of envelope. */
    private boolean mayBeEnvelope() {
        if (!tape.is(Event.ROOT, Token.OBJECT)) {
            return false;
        }
        for (int member = Event.ROOT + 1, end = tape.next(Event.ROOT); member < end; member = tape.next(member)) {
            switch (tape.nameOf(member)) {
                case "op", "__op", "__deleted", "ts_ms", "ddl", "data_collections", "aggregate_type" -> {
                    return true;
                }
                case "database", "isDdl", "mysqlType", "pkNames" -> {
                    return true;
                }
                default -> {}
            }
        }
        return false;
    }

    private void readTombstone(SinkRecord record) {
        event.describe(Origin.PLAIN, Operation.DELETE, Shape.ANY);
        event.addChange(Tape.NONE, Tape.NONE);
        Delete last = lastDeletes.get(partitionOf(record));
        if (record.key() == null) {
            event.skipAs(Skip.EMPTY);
        } else if (last != null
                && last.offset() + 1 == record.originalKafkaOffset()
                && Objects.deepEquals(last.key(), record.key())) {
            event.skipAs(Skip.REPEATED_DELETE);
        }
    }

    /** A tombstone on its own must still delete: compaction may have removed the delete before it. */
    private void rememberDelete(SinkRecord record) {
        if (lastDeletes.size() >= REMEMBERED_PARTITIONS) {
            lastDeletes.clear();
        }
        lastDeletes.put(partitionOf(record), new Delete(record.originalKafkaOffset(), record.key()));
    }

    private static Partition partitionOf(SinkRecord record) {
        return new Partition(record.originalTopic(), record.originalKafkaPartition());
    }
}
