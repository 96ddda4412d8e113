package io.weir.connect.sink.internal.align;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.schema.internal.event.Event;
import io.weir.schema.internal.event.EventReader;
import io.weir.schema.internal.event.Origin;
import io.weir.schema.internal.event.SchemaUnavailableException;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.store.Weir;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.RetriableException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads a producer's keys with the sink's own decoder, and finds their slots. Thread-safe. */
public final class Aligner {
    private final AlignConfig config;
    private final EventReader reader;
    private final KeyRow keyRow = new KeyRow();

    public Aligner(Map<String, ?> producerSettings) {
        config = new AlignConfig(producerSettings);
        reader = new EventReader(Limits.DEFAULT, config.newAvroFormat());
    }

    /**
     * The slot of a record. It follows from the key alone, so that a tombstone goes where its row went.
     *
     * @param key as the producer was given it, before its serializer made {@code keyBytes} of it
     */
    public synchronized int slot(
            String topic, @Nullable Object key, byte @Nullable [] keyBytes, byte @Nullable [] valueBytes) {
        try {
            return slotOrZero(topic, key, keyBytes, valueBytes);
        } catch (SchemaUnavailableException e) {
            // Connect sends a source's record again after this exception.
            throw new RetriableException("Cannot line up a record of %s yet. %s".formatted(topic, e.getMessage()), e);
        }
    }

    private int slotOrZero(String topic, @Nullable Object key, byte @Nullable [] keyBytes, byte @Nullable [] value) {
        try {
            Event event = reader.read(keyOnly(topic, key, keyBytes));
            return Weir.slot(keyRow.of(event.tape(), event.key(), config.keyColumns(topic)), 0, config.slots(topic));
        } catch (BadRecordException e) {
            if (needsNoSlot(topic, keyBytes, value)) {
                return 0;
            }
            throw new KafkaException("Cannot line up a record of %s. %s".formatted(topic, e.getMessage()), e);
        }
    }

    /** A database's connector also sends heartbeats, truncations and the changes of tables without a key. */
    private boolean needsNoSlot(String topic, byte @Nullable [] key, byte @Nullable [] value) {
        try {
            Event event = reader.read(new SinkRecord(topic, 0, null, key, null, value, 0));
            return event.skip() != null || event.truncates() || (key == null && event.origin() != Origin.PLAIN);
        } catch (BadRecordException unreadable) {
            return false;
        }
    }

    /** Numbers and text are taken as they were given, since only their serializer knows what its bytes mean. */
    private static SinkRecord keyOnly(String topic, @Nullable Object key, byte @Nullable [] keyBytes) {
        if (key instanceof Long || key instanceof Integer || key instanceof Short || key instanceof Byte) {
            return new SinkRecord(topic, 0, Schema.INT64_SCHEMA, ((Number) key).longValue(), null, null, 0);
        }
        if (key instanceof UUID) {
            return new SinkRecord(topic, 0, Schema.STRING_SCHEMA, key.toString(), null, null, 0);
        }
        byte[] bytes = key instanceof CharSequence text ? text.toString().getBytes(UTF_8) : keyBytes;
        return new SinkRecord(topic, 0, null, bytes, null, null, 0);
    }
}
