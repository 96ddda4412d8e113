package io.weir.schema.internal.avro;

import io.weir.schema.internal.registry.BoundedCache;
import io.weir.schema.internal.registry.RegisteredSchema;
import io.weir.schema.internal.registry.RegistryClient;
import io.weir.schema.internal.registry.RegistryConfig;
import io.weir.schema.internal.registry.SchemaId;
import java.time.InstantSource;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.DataException;

/** Fetches the schemas that records name, and keeps what a reader compiles from each. Thread-safe. */
final class WriterSchemas<T> {
    private final BoundedCache<Key, Supplier<T>> cache;
    private final Function<Key, Supplier<T>> load;

    /** An id means something only within a registry's context, and the subject chooses that. */
    private record Key(SchemaId id, String topic, boolean isKey) {}

    WriterSchemas(RegistryClient client, RegistryConfig config, Mapping mapping, Function<AvroType, T> compile) {
        cache = new BoundedCache<>(config.cacheCapacity());
        UnknownIds<Key> unknown = new UnknownIds<>(config.cacheCapacity(), InstantSource.system());
        load = key -> {
            RegisteredSchema schema =
                    unknown.ask(key, () -> client.fetch(key.id(), SubjectStrategy.ofTopic(key.topic(), key.isKey())));
            try {
                T compiled = compile.apply(compile(schema, mapping));
                return () -> compiled;
            } catch (DataException e) {
                // An unknown id may be registered later, but an unusable schema stays so: don't ask for each record.
                return () -> {
                    throw e;
                };
            }
        };
    }

    T get(SchemaId id, String topic, boolean isKey) {
        return cache.get(new Key(id, topic, isKey), load).get();
    }

    static AvroType compile(RegisteredSchema schema, Mapping mapping) {
        if (!schema.type().equals("AVRO")) {
            throw new DataException(
                    "The schema is %s, not Avro. Use a converter for that format.".formatted(schema.type()));
        }
        return TypeCompiler.compile(schema.text(), schema.references(), mapping);
    }
}
