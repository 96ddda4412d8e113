package io.weir.schema.internal.avro;

import io.weir.schema.internal.connect.ConnectShapes;
import io.weir.schema.internal.event.BinaryFormat;
import io.weir.schema.internal.event.SchemaUnavailableException;
import io.weir.schema.internal.registry.RegistryClient;
import io.weir.schema.internal.registry.RegistryConfig;
import io.weir.schema.internal.registry.RegistryUnavailableException;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Avro bytes in Confluent's wire format, for the sink. Types come from the Connect schema that the converter would
 * give, so both ways in end in the same rows. One thread only.
 */
public final class AvroFormat implements BinaryFormat {
    private final WriterSchemas<Plan> plans;
    private final TapeReader reader = new TapeReader();

    private record Plan(AvroType type, Shape shape) {}

    /**
     * Makes no request.
     *
     * @throws org.apache.kafka.common.config.ConfigException if the settings are incomplete or contradict each other
     */
    public AvroFormat(RegistryConfig config) {
        plans = new WriterSchemas<>(
                new RegistryClient(config),
                config,
                Mapping.DEFAULT,
                type -> new Plan(type, new ConnectShapes().of(type.connect())));
    }

    @Override
    public boolean accepts(byte[] bytes, Headers headers, boolean key) {
        return (bytes.length > 0 && WireFormat.isMagic(bytes[0])) || idInHeader(headers, key) != null;
    }

    @Override
    public Shape read(String topic, byte[] bytes, Headers headers, boolean key, Tape into) {
        byte[] idInHeader = idInHeader(headers, key);
        try {
            Plan plan = plans.get(WireFormat.readId(idInHeader == null ? bytes : idInHeader), topic, key);
            reader.read(plan.type(), bytes, idInHeader == null ? WireFormat.idLength(bytes) : 0, into);
            return plan.shape();
        } catch (RegistryUnavailableException e) {
            throw new SchemaUnavailableException(String.valueOf(e.getMessage()), e);
        } catch (DataException e) {
            throw TapeReader.malformed(e);
        }
    }

    private static byte @Nullable [] idInHeader(Headers headers, boolean key) {
        Header header = headers.lastWithName(WireFormat.header(key));
        Object value = header == null ? null : header.value();
        if (value == null || value instanceof byte[]) {
            return (byte[]) value;
        }
        if (value instanceof String text && !text.isEmpty() && WireFormat.isMagic(text.charAt(0))) {
            // The record is sound, so it must not be reported as bad.
            throw new ConnectException(("The header %s was read as text, which damages the schema id in it. Set"
                            + " header.converter=org.apache.kafka.connect.converters.ByteArrayConverter.")
                    .formatted(WireFormat.header(key)));
        }
        throw new BadRecordException("The header %s holds no schema id.".formatted(WireFormat.header(key)));
    }
}
