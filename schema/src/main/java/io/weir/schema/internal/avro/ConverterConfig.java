package io.weir.schema.internal.avro;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.LONG;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import io.weir.schema.internal.registry.RegistryConfig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** The converter's settings, under Confluent's names. */
public final class ConverterConfig {
    private static final String REGISTRY = "schema.registry.";
    private static final String PREFIX_FORM = "PrefixSchemaIdSerializer";
    private static final String HEADER_FORM = "HeaderSchemaIdSerializer";
    private static final String FORM_PACKAGE = "io.confluent.kafka.serializers.schema.id.";
    /** Set by the worker, or left over from its default converter. They mean nothing to Confluent's converter either. */
    private static final Set<String> FOREIGN = Set.of("converter.type", "plugin.version", "schemas.enable");

    private final boolean key;
    private final AbstractConfig own;
    private final RegistryConfig registry;

    /** @throws ConfigException if a setting is unknown or malformed, or two contradict each other */
    public ConverterConfig(Map<String, ?> settings, boolean key) {
        this.key = key;
        ConfigDef definition = ownDefinition();
        Set<String> registryNames = RegistryConfig.configDef(REGISTRY).names();
        Map<String, Object> forRegistry = new HashMap<>();
        settings.forEach((name, value) -> {
            // Confluent's client takes each of its settings with or without the prefix.
            String prefixed = name.startsWith(REGISTRY) ? name : REGISTRY + name;
            if (registryNames.contains(prefixed) || prefixed.startsWith(REGISTRY + RegistryConfig.REQUEST_HEADER)) {
                Object other = forRegistry.put(prefixed, value);
                if (other != null && !other.equals(value)) {
                    throw new ConfigException("%s is also set without its prefix. Keep one.".formatted(prefixed));
                }
            } else if (!definition.names().contains(name) && !FOREIGN.contains(name)) {
                throw new ConfigException(
                        "WeirAvroConverter has no setting %s. Correct it or remove it.".formatted(name));
            }
        });
        own = new AbstractConfig(definition, settings, false);
        registry = RegistryConfig.from(forRegistry, REGISTRY);
        if (List.of(autoRegisters(), usesLatest(), schemaId() >= 0).stream()
                        .filter(on -> on)
                        .count()
                > 1) {
            throw new ConfigException("Only one of auto.register.schemas, use.latest.version and use.schema.id can"
                    + " choose the schema. For either of the last two, set auto.register.schemas=false.");
        }
    }

    public static ConfigDef configDef() {
        ConfigDef definition = RegistryConfig.configDef(REGISTRY);
        ownDefinition().configKeys().values().forEach(definition::define);
        return definition;
    }

    private static ConfigDef ownDefinition() {
        ConfigDef definition = new ConfigDef()
                .define("auto.register.schemas", BOOLEAN, true, LOW, "Register each new schema, or only look it up.")
                .define("use.latest.version", BOOLEAN, false, LOW, "Write with the subject's latest schema.")
                .define("use.schema.id", INT, -1, atLeast(-1), LOW, "Write with the schema of this id.")
                .define("normalize.schemas", BOOLEAN, false, LOW, "Have the registry normalize schemas.")
                .define("schemas.cache.config", INT, 1000, atLeast(1), LOW, "How many schemas are cached for writing.")
                .define("connect.meta.data", BOOLEAN, true, LOW, "Carry Connect's names, parameters and versions.")
                .define("enhanced.avro.schema.support", BOOLEAN, false, LOW, "Write enums; name branches in full.")
                .define("scrub.invalid.names", BOOLEAN, false, LOW, "Change names that Avro forbids for good.")
                .define("ignore.default.for.nullables", BOOLEAN, true, LOW, "Keep a null that has a default null.")
                .define("flatten.singleton.unions", BOOLEAN, true, LOW, "Read a union of one type as that type.")
                .define("allow.optional.map.keys", BOOLEAN, false, LOW, "Write optional string keys in an Avro map.")
                .define(
                        "outage.wait.ms",
                        LONG,
                        600_000L,
                        atLeast(-1),
                        LOW,
                        "How long to wait for an unavailable registry before the task fails; -1 for ever.");
        ConfigDef.Validator strategy = ConfigDef.LambdaValidator.with(
                (name, value) -> SubjectStrategy.parse(name, String.valueOf(value)), () -> "A strategy of Confluent's");
        ConfigDef.Validator form = ConfigDef.ValidString.in(
                PREFIX_FORM, HEADER_FORM, FORM_PACKAGE + PREFIX_FORM, FORM_PACKAGE + HEADER_FORM);
        for (String part : List.of("key", "value")) {
            definition
                    .define(
                            part + ".subject.name.strategy",
                            STRING,
                            "TopicNameStrategy",
                            strategy,
                            LOW,
                            "Names subjects.")
                    .define(
                            part + ".schema.id.serializer",
                            STRING,
                            PREFIX_FORM,
                            form,
                            LOW,
                            "Where the schema id goes.");
        }
        return definition;
    }

    /** Negative for no limit. */
    public long outageWaitMillis() {
        return own.getLong("outage.wait.ms");
    }

    boolean isKey() {
        return key;
    }

    RegistryConfig registry() {
        return registry;
    }

    Mapping mapping() {
        return new Mapping(
                own.getBoolean("connect.meta.data"),
                own.getBoolean("enhanced.avro.schema.support"),
                own.getBoolean("scrub.invalid.names"),
                own.getBoolean("ignore.default.for.nullables"),
                own.getBoolean("flatten.singleton.unions"),
                own.getBoolean("allow.optional.map.keys"));
    }

    boolean autoRegisters() {
        return own.getBoolean("auto.register.schemas");
    }

    boolean usesLatest() {
        return own.getBoolean("use.latest.version");
    }

    int schemaId() {
        return own.getInt("use.schema.id");
    }

    boolean normalizes() {
        return own.getBoolean("normalize.schemas");
    }

    int cacheCapacity() {
        return own.getInt("schemas.cache.config");
    }

    SubjectStrategy subjectStrategy() {
        String setting = part() + ".subject.name.strategy";
        return SubjectStrategy.parse(setting, own.getString(setting));
    }

    boolean writesHeader() {
        return own.getString(part() + ".schema.id.serializer").endsWith(HEADER_FORM);
    }

    private String part() {
        return key ? "key" : "value";
    }
}
