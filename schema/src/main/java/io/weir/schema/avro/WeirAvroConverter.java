package io.weir.schema.avro;

import io.weir.schema.internal.avro.ConverterConfig;
import io.weir.schema.internal.avro.Deserializer;
import io.weir.schema.internal.avro.Serializer;
import io.weir.schema.internal.registry.OutageGuard;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes Avro in Confluent's wire format, with the settings of Confluent's converter. Thread-safe once
 * configured.
 *
 * <p>A bad record, or one whose schema the registry does not know, is a {@code DataException}. While the registry is
 * unavailable, calls wait. After {@code outage.wait.ms}, or when credentials are refused, they throw an {@link Error}:
 * Connect takes any {@code Exception} from a converter for a bad record, which {@code errors.tolerance=all} drops.
 */
public final class WeirAvroConverter implements Converter, Versioned {
    private volatile @Nullable Parts parts;

    private record Parts(Serializer serializer, Deserializer deserializer, OutageGuard guard) {}

    public WeirAvroConverter() {}

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
        ConverterConfig config = new ConverterConfig(settings, isKey);
        parts = new Parts(new Serializer(config), new Deserializer(config), new OutageGuard(config.outageWaitMillis()));
    }

    @Override
    public ConfigDef config() {
        return ConverterConfig.configDef();
    }

    @Override
    public String version() {
        return Objects.requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unknown");
    }

    @Override
    public byte @Nullable [] fromConnectData(String topic, @Nullable Schema schema, @Nullable Object value) {
        return fromConnectData(topic, null, schema, value);
    }

    @Override
    public byte @Nullable [] fromConnectData(
            String topic, @Nullable Headers headers, @Nullable Schema schema, @Nullable Object value) {
        Parts use = configured();
        return value == null ? null : use.guard().call(() -> use.serializer().write(topic, headers, schema, value));
    }

    @Override
    public SchemaAndValue toConnectData(String topic, byte @Nullable [] value) {
        return toConnectData(topic, null, value);
    }

    @Override
    public SchemaAndValue toConnectData(String topic, @Nullable Headers headers, byte @Nullable [] value) {
        Parts use = configured();
        return value == null
                ? SchemaAndValue.NULL
                : use.guard().call(() -> use.deserializer().read(topic, headers, value));
    }

    private Parts configured() {
        return Objects.requireNonNull(parts, "Configure WeirAvroConverter before using it.");
    }
}
