package io.weir.connect.source.internal.lane;

import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A record that counts as in flight until Connect has committed it. */
public final class LaneRecord extends SourceRecord {
    private final AtomicLong inFlight;

    LaneRecord(
            Map<String, ?> partition,
            LaneOffset offset,
            String topic,
            @Nullable Struct key,
            @Nullable Struct value,
            AtomicLong inFlight) {
        super(
                partition,
                offset,
                topic,
                null,
                key == null ? null : key.schema(),
                key,
                value == null ? null : value.schema(),
                value);
        this.inFlight = inFlight;
        inFlight.incrementAndGet();
    }

    /** Call it once, from any thread. */
    public void committed() {
        inFlight.decrementAndGet();
    }

    /** Under exactly-once Connect keys a map by each record, and hashing a record's schemas costs more than making it. */
    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }
}
