package io.weir.connect.sink.internal.task;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that records hold on to, since Connect does not say how large they were. */
final class RecordSizes {
    /** Connect's record, and the consumer's behind it. */
    private static final int RECORD_BYTES = 400;

    private static final int HEADER_BYTES = 250;
    private static final int OBJECT_BYTES = 40;
    private static final int MAX_DEPTH = 64;
    /** Converted data also keeps the bytes it was made from, which with a JSON schema are several times as many. */
    private static final int CONVERTED_FACTOR = 3;

    private RecordSizes() {}

    static long of(Collection<SinkRecord> records) {
        long bytes = 0;
        for (SinkRecord record : records) {
            bytes += of(record);
        }
        return bytes;
    }

    static long of(SinkRecord record) {
        long headers = (long) HEADER_BYTES * record.headers().size();
        return RECORD_BYTES + headers + ofPart(record.key()) + ofPart(record.value());
    }

    private static long ofPart(@Nullable Object part) {
        return part instanceof byte[] bytes ? bytes.length : CONVERTED_FACTOR * ofValue(part, 0);
    }

    private static long ofValue(@Nullable Object value, int depth) {
        if (value == null || depth > MAX_DEPTH) {
            return 0;
        }
        long bytes = OBJECT_BYTES;
        if (value instanceof String text) {
            bytes += text.length();
        } else if (value instanceof byte[] array) {
            bytes += array.length;
        } else if (value instanceof ByteBuffer buffer) {
            bytes += buffer.capacity();
        } else if (value instanceof Struct struct) {
            for (Field field : struct.schema().fields()) {
                bytes += ofValue(struct.get(field), depth + 1);
            }
        } else if (value instanceof Map<?, ?> map) {
            bytes += ofValue(map.keySet(), depth) + ofValue(map.values(), depth);
        } else if (value instanceof Collection<?> elements) {
            for (Object element : elements) {
                bytes += ofValue(element, depth + 1);
            }
        }
        return bytes;
    }
}
