package io.weir.schema.internal.avro;

import io.weir.schema.internal.registry.RegistryClient;
import io.weir.schema.internal.registry.SchemaId;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Turns the keys or the values of Kafka records into Connect data. Thread-safe. */
public final class Deserializer {
    private final boolean key;
    private final Mapping mapping;
    private final WriterSchemas<AvroType> schemas;

    public Deserializer(ConverterConfig config) {
        key = config.isKey();
        mapping = config.mapping();
        schemas = new WriterSchemas<>(new RegistryClient(config.registry()), config.registry(), mapping, type -> type);
    }

    public SchemaAndValue read(String topic, @Nullable Headers headers, byte[] bytes) {
        Header header = headers == null ? null : headers.lastHeader(WireFormat.header(key));
        byte[] idInHeader = header == null ? null : header.value();
        try {
            SchemaId id = WireFormat.readId(idInHeader == null ? bytes : idInHeader);
            AvroType type = schemas.get(id, topic, key);
            AvroInput in = new AvroInput().reset(bytes, idInHeader == null ? WireFormat.idLength(bytes) : 0);
            Object value = new DatumReader(in, mapping).read(type);
            in.requireEnd();
            return new SchemaAndValue(type.connect(), value);
        } catch (DataException e) {
            throw new DataException(
                    "Cannot read a %s of %s as Avro: %s".formatted(key ? "key" : "value", topic, e.getMessage()), e);
        }
    }
}
