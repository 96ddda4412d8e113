package io.weir.schema.internal.avro;

import io.weir.registry.stub.StubRegistry;
import io.weir.schema.avro.WeirAvroConverter;
import io.weir.schema.internal.registry.RegistryConfig;
import io.weir.schema.internal.table.Mirror;
import io.weir.schema.internal.table.TableRules;
import io.weir.schema.internal.table.Wire;
import io.weir.schema.internal.value.Limits;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.Map;
import org.apache.kafka.connect.sink.SinkRecord;

/** A registry, and the two ways in which its Avro reaches a table. */
final class BothPaths implements AutoCloseable {
    static final Wire PLAIN = Wire.of(null);

    final StubRegistry registry = StubRegistry.start();
    final AvroFormat format = new AvroFormat(RegistryConfig.from(Map.of("url", registry.url(), "max.retries", 0), ""));

    private final WeirAvroConverter keys = new WeirAvroConverter();
    private final WeirAvroConverter values = new WeirAvroConverter();

    BothPaths() {
        keys.configure(Map.of("schema.registry.url", registry.url()), true);
        values.configure(Map.of("schema.registry.url", registry.url()), false);
    }

    Mirror table() {
        return new Mirror(TableRules.DEFAULT, Limits.DEFAULT, format);
    }

    /** Registers a schema, written with single quotes, and returns a record of it. */
    byte[] record(String schema, String hexDatum) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(WireFormat.serial(registry.register("topic-value", schema.replace('\'', '"'))));
        bytes.writeBytes(HexFormat.of().parseHex(hexDatum.replace(" ", "")));
        return bytes.toByteArray();
    }

    static SinkRecord asBytes(byte[] value) {
        return asBytes(PLAIN, null, value);
    }

    static SinkRecord asBytes(Wire position, byte[] key, byte[] value) {
        return position.record(Wire.bytes(key), Wire.bytes(value));
    }

    SinkRecord converted(byte[] value) {
        return converted(PLAIN, null, value);
    }

    SinkRecord converted(Wire position, byte[] key, byte[] value) {
        return position.record(
                keys.toConnectData(position.topic(), key), values.toConnectData(position.topic(), value));
    }

    @Override
    public void close() {
        registry.close();
    }
}
