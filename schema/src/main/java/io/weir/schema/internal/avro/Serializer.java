package io.weir.schema.internal.avro;

import io.weir.schema.internal.registry.BoundedCache;
import io.weir.schema.internal.registry.RegisteredSchema;
import io.weir.schema.internal.registry.RegistryClient;
import io.weir.schema.internal.registry.SchemaId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Turns Connect data into the keys or the values of Kafka records. Thread-safe. */
public final class Serializer {
    private final ConverterConfig config;
    private final Mapping mapping;
    private final boolean writesHeader;
    private final RegistryClient client;
    private final BoundedCache<Source, Target> targets;

    private record Source(String topic, Schema schema) {
        /** Shallow, because a schema's own hash walks all its fields, and this runs for every record. */
        @Override
        public int hashCode() {
            return Objects.hash(topic, schema.name());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Source that && Objects.equals(topic, that.topic) && schema.equals(that.schema);
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared or exposed.
    private record Target(byte[] id, DatumWriter.Plan plan) {}

    public Serializer(ConverterConfig config) {
        this.config = config;
        mapping = config.mapping();
        writesHeader = config.writesHeader();
        client = new RegistryClient(config.registry());
        targets = new BoundedCache<>(config.cacheCapacity());
    }

    public byte[] write(String topic, @Nullable Headers headers, @Nullable Schema schema, Object value) {
        try {
            if (schema == null) {
                throw new DataException("it has no schema. Give it one, or use JsonConverter");
            }
            Target target = targets.get(new Source(topic, schema), this::resolve);
            byte[] bytes = encode(target, value);
            label(headers, target);
            return bytes;
        } catch (DataException e) {
            String part = config.isKey() ? "key" : "value";
            throw new DataException("Cannot write a %s of %s as Avro: %s".formatted(part, topic, e.getMessage()), e);
        }
    }

    private byte[] encode(Target target, Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
        if (!writesHeader) {
            bytes.writeBytes(target.id());
        }
        BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        try {
            target.plan().write(value, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private void label(@Nullable Headers headers, Target target) {
        String name = WireFormat.header(config.isKey());
        // Readers trust a header over the prefix, so one that was forwarded from another record must go.
        if (headers != null && headers.lastHeader(name) != null) {
            headers.remove(name);
        }
        if (writesHeader) {
            if (headers == null) {
                throw new DataException("HeaderSchemaIdSerializer needs the record's headers");
            }
            headers.add(name, target.id().clone());
        }
    }

    private Target resolve(Source source) {
        AvroType derived = TypeCompiler.compile(SchemaWriter.write(source.schema(), mapping), List.of(), mapping);
        String subject = config.subjectStrategy().subject(source.topic(), config.isKey(), derived);
        if (config.schemaId() >= 0) {
            RegisteredSchema chosen = client.fetch(new SchemaId.Serial(config.schemaId()), subject);
            return new Target(idBytes(config.schemaId(), subject), planFor(chosen, source));
        }
        if (config.usesLatest()) {
            RegisteredSchema latest = client.latest(subject);
            return new Target(idBytes(latest.id(), subject), planFor(latest, source));
        }
        DatumWriter.Plan plan = new DatumWriter(mapping).plan(derived, source.schema());
        // Avro's own spelling of the schema, which is what other clients register and look up.
        String text = derived.avro().toString();
        int id = config.autoRegisters()
                ? client.register(subject, text, config.normalizes())
                : client.lookUp(subject, text, config.normalizes());
        return new Target(idBytes(id, subject), plan);
    }

    private DatumWriter.Plan planFor(RegisteredSchema registered, Source source) {
        if (registered.hasRules()) {
            throw new DataException(
                    "the registered schema has rules, such as field encryption, which Weir does not run");
        }
        return new DatumWriter(mapping).plan(WriterSchemas.compile(registered, mapping), source.schema());
    }

    private byte[] idBytes(int id, String subject) {
        if (!writesHeader) {
            return WireFormat.serial(id);
        }
        UUID guid = client.fetch(new SchemaId.Serial(id), subject).guid();
        return guid == null ? WireFormat.serial(id) : WireFormat.guid(guid);
    }
}
