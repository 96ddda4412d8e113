package io.weir.schema.internal.event;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import org.apache.kafka.connect.header.Headers;

/** A format of keys and values other than JSON, such as Avro with a schema registry. One thread only. */
public interface BinaryFormat {
    /** Whether a key or a value is in this format. */
    boolean accepts(byte[] bytes, Headers headers, boolean key);

    /**
     * Adds exactly one value to a tape whose source is {@code bytes}.
     *
     * @return its shape: the same object for the same schema
     * @throws BadRecordException if the bytes are at fault
     * @throws SchemaUnavailableException if the schema cannot be had just now
     */
    Shape read(String topic, byte[] bytes, Headers headers, boolean key, Tape into);
}
