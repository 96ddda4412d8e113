package io.weir.connect.source.internal.lane;

import io.weir.connect.source.internal.record.Envelope;
import io.weir.connect.source.internal.record.RowFormat;
import io.weir.store.api.Position;
import io.weir.store.api.Snapshot;
import io.weir.store.data.Batch;
import io.weir.store.data.RowKind;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Makes the records of one snapshot of a lane, each with the offset at which to resume after it. One thread only. */
final class Emitter {
    private final Target target;
    private final RowFormat format;
    private final Snapshot snapshot;
    private final AtomicLong inFlight;
    private @Nullable Row waiting;

    /**
     * What all of a lane's records share.
     *
     * @param resumed the offset at which the task started
     */
    record Target(Map<String, ?> partition, String topic, Envelope envelope, LaneOffset resumed) {}

    private record Row(@Nullable Struct key, Struct value, Position at) {}

    Emitter(Target target, RowFormat format, Snapshot snapshot, AtomicLong inFlight) {
        this.target = target;
        this.format = format;
        this.snapshot = snapshot;
        this.inFlight = inFlight;
    }

    /** Takes the row that is at the given position. A {@code -U} waits for the next, which may be its {@code +U}. */
    void accept(Batch batch, int index, Position at, Chunk out) {
        Row row = new Row(format.key(batch, index), format.row(batch, index), at);
        RowKind kind = batch.kind(index);
        if (target.envelope() == Envelope.CHANGELOG) {
            sendLast(row, row.value(), out);
        } else if (waiting != null && kind == RowKind.UPDATE_AFTER && Objects.equals(waiting.key(), row.key())) {
            sendNew("u", waiting.value(), row, out);
            waiting = null;
        } else {
            flush(out);
            switch (kind) {
                case INSERT -> sendNew(at.phase() == Position.Phase.ROWS ? "r" : "c", null, row, out);
                case UPDATE_BEFORE -> waiting = row;
                case UPDATE_AFTER -> sendNew("u", null, row, out);
                case DELETE -> sendDelete(row, out);
            }
        }
    }

    /** A {@code -U} that no {@code +U} follows leaves its key without a row. */
    void flush(Chunk out) {
        if (waiting != null) {
            sendDelete(waiting, out);
            waiting = null;
        }
    }

    /** Where the row is that has been taken and not sent. */
    Optional<Position> unsent() {
        return Optional.ofNullable(waiting).map(Row::at);
    }

    private void sendNew(String op, @Nullable Struct before, Row row, Chunk out) {
        boolean wraps = target.envelope() == Envelope.DEBEZIUM;
        sendLast(row, wraps ? format.event(op, before, row.value(), snapshot) : row.value(), out);
    }

    private void sendDelete(Row row, Chunk out) {
        LaneOffset resumed = target.resumed();
        boolean sentBefore = resumed.deleteSent() && resumed.position().equals(row.at());
        if (target.envelope() == Envelope.DEBEZIUM && !sentBefore) {
            send(
                    row,
                    format.event("d", row.value(), null, snapshot),
                    new LaneOffset(resumed.lanes(), row.at(), true),
                    out);
        }
        sendLast(row, null, out);
    }

    private void sendLast(Row row, @Nullable Struct value, Chunk out) {
        send(row, value, new LaneOffset(target.resumed().lanes(), row.at().plus(1), false), out);
    }

    private void send(Row row, @Nullable Struct value, LaneOffset offset, Chunk out) {
        out.records().add(new LaneRecord(target.partition(), offset, target.topic(), row.key(), value, inFlight));
    }
}
