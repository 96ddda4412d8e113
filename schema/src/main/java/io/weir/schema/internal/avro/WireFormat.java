package io.weir.schema.internal.avro;

import io.weir.schema.internal.registry.SchemaId;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.kafka.connect.errors.DataException;

/** How Confluent's serializers name a datum's schema: a magic byte and an id, before the datum or in a header. */
final class WireFormat {
    private static final byte SERIAL_MAGIC = 0;
    private static final byte GUID_MAGIC = 1;
    private static final int SERIAL_BYTES = 1 + Integer.BYTES;
    private static final int GUID_BYTES = 1 + 2 * Long.BYTES;

    private WireFormat() {}

    static String header(boolean key) {
        return key ? "__key_schema_id" : "__value_schema_id";
    }

    static boolean isMagic(int first) {
        return first == SERIAL_MAGIC || first == GUID_MAGIC;
    }

    private static boolean startsWithId(byte[] bytes) {
        return bytes.length > 0 && isMagic(bytes[0]) && bytes.length >= idLength(bytes);
    }

    /** The length of the id that {@code bytes} start with, magic byte included. */
    static int idLength(byte[] bytes) {
        return bytes[0] == SERIAL_MAGIC ? SERIAL_BYTES : GUID_BYTES;
    }

    static SchemaId readId(byte[] bytes) {
        if (!startsWithId(bytes)) {
            throw new DataException(
                    "there is no magic byte and schema id, as Confluent's wire format has. Check the producer's serializer");
        }
        ByteBuffer id = ByteBuffer.wrap(bytes);
        return id.get() == SERIAL_MAGIC
                ? new SchemaId.Serial(id.getInt())
                : new SchemaId.Guid(new UUID(id.getLong(), id.getLong()));
    }

    static byte[] serial(int id) {
        return ByteBuffer.allocate(SERIAL_BYTES).put(SERIAL_MAGIC).putInt(id).array();
    }

    static byte[] guid(UUID guid) {
        return ByteBuffer.allocate(GUID_BYTES)
                .put(GUID_MAGIC)
                .putLong(guid.getMostSignificantBits())
                .putLong(guid.getLeastSignificantBits())
                .array();
    }
}
