package io.weir.streams.internal.log;

import io.weir.store.api.Offset;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Hands one partition's entries to the writer, in one round, until the gate or a number of bytes. One thread only. */
final class Pass {
    private final EntryWriter writer;
    private final @Nullable Map<TopicPartition, Long> gate;
    private final LogEntry entry = new LogEntry();
    private long bytesLeft;
    private boolean isGated;
    private long next = -1;
    private long time;

    /** {@code gate} holds the input's committed offsets, and is null under transactions. */
    Pass(EntryWriter writer, @Nullable Map<TopicPartition, Long> gate, long mostBytes) {
        this.writer = writer;
        this.gate = gate;
        bytesLeft = mostBytes;
    }

    boolean wantsMore() {
        return !isGated && bytesLeft > 0;
    }

    /** Returns the offset of the record at which the gate stopped it, if it did. */
    OptionalLong take(ConsumerRecords<?, ?> records) {
        for (ConsumerRecord<?, ?> record : records) {
            if (!isCommitted(entry.read(valueOf(record)))) {
                isGated = true;
                return OptionalLong.of(record.offset());
            }
            writer.add(entry);
            next = record.offset() + 1;
            time = entry.time();
            bytesLeft -= record.serializedValueSize();
        }
        return OptionalLong.empty();
    }

    /** Empty if it has written nothing. */
    Optional<Offset> reached() {
        return next < 0 ? Optional.empty() : Optional.of(new Offset(next, time));
    }

    /**
     * Without transactions, a winner's output is safe only once its input offset is committed. Until then it must stay out
     * of the table, where it would make its own replay a duplicate.
     */
    private boolean isCommitted(LogEntry read) {
        return gate == null || read.sourceOffset() < 0 || read.sourceOffset() < gate.getOrDefault(read.source(), 0L);
    }

    private static @Nullable ByteBuffer valueOf(ConsumerRecord<?, ?> record) {
        return record.value() instanceof byte[] copied ? ByteBuffer.wrap(copied) : (ByteBuffer) record.value();
    }
}
