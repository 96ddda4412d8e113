package io.weir.streams.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.store.api.RowEncoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * One winner in the log. The record's key is the encoded deduplication key, and its value holds all else, since a
 * restore sees no offset, timestamp or header. Logs outlive upgrades, so this layout is fixed for its version:
 *
 * <pre>
 * byte version, long event time, int bucket, long source offset, int source partition,
 * short length and UTF-8 of the source topic, the row as {@link RowEncoder} has it
 * </pre>
 *
 * An object reads one entry after the other. One thread only.
 */
public final class LogEntry {
    /** The source of a record that a punctuator has made. */
    public static final TopicPartition NO_SOURCE = new TopicPartition("", -1);

    private static final byte VERSION = 1;
    private static final int TIME = 1;
    private static final int BUCKET = TIME + Long.BYTES;
    private static final int OFFSET = BUCKET + Integer.BYTES;
    private static final int PARTITION = OFFSET + Long.BYTES;
    private static final int TOPIC_LENGTH = PARTITION + Integer.BYTES;
    private static final int TOPIC = TOPIC_LENGTH + Short.BYTES;

    private ByteBuffer bytes = ByteBuffer.allocate(0);
    private TopicPartition source = NO_SOURCE;
    private byte[] topic = new byte[0];

    public byte[] encode(long time, int bucket, TopicPartition from, long offset, ByteBuffer row) {
        if (!from.equals(source)) {
            source = from;
            topic = from.topic().getBytes(UTF_8);
        }
        return ByteBuffer.allocate(TOPIC + topic.length + row.remaining())
                .put(VERSION)
                .putLong(time)
                .putInt(bucket)
                .putLong(offset)
                .putInt(from.partition())
                .putShort((short) topic.length)
                .put(topic)
                .put(row)
                .array();
    }

    /** Moves to the entry that is this record's value. */
    public LogEntry read(byte @Nullable [] value) {
        return read(value == null ? null : ByteBuffer.wrap(value));
    }

    /** The same for a value on the heap that begins at its buffer's start. */
    LogEntry read(@Nullable ByteBuffer value) {
        if (value == null || value.limit() < TOPIC || value.get(0) != VERSION || value.limit() < rowStart(value)) {
            throw new LogMismatchException(
                    "The changelog topic holds a record that this Weir did not write. Upgrade Weir if a newer one wrote it, or else give the store another name.");
        }
        bytes = value;
        int start = value.arrayOffset() + TOPIC;
        int end = value.arrayOffset() + rowStart(value);
        if (bytes.getInt(PARTITION) != source.partition()
                || !Arrays.equals(value.array(), start, end, topic, 0, topic.length)) {
            topic = Arrays.copyOfRange(value.array(), start, end);
            source = new TopicPartition(new String(topic, UTF_8), bytes.getInt(PARTITION));
        }
        return this;
    }

    public long time() {
        return bytes.getLong(TIME);
    }

    public int bucket() {
        return bytes.getInt(BUCKET);
    }

    public TopicPartition source() {
        return source;
    }

    public long sourceOffset() {
        return bytes.getLong(OFFSET);
    }

    public ByteBuffer row() {
        return bytes.position(TOPIC + topic.length);
    }

    private static int rowStart(ByteBuffer value) {
        return TOPIC + Short.toUnsignedInt(value.getShort(TOPIC_LENGTH));
    }
}
