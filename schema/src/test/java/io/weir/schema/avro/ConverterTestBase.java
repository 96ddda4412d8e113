package io.weir.schema.avro;

import io.weir.registry.stub.StubRegistry;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.junit.jupiter.api.AutoClose;

abstract class ConverterTestBase {
    static final String TOPIC = "t";

    @AutoClose
    final StubRegistry registry = StubRegistry.start();

    /** A value converter with these settings, each {@code name=value}. */
    WeirAvroConverter converter(String... settings) {
        Map<String, String> all = new HashMap<>(Map.of("schema.registry.url", registry.url(), "max.retries", "0"));
        for (String setting : settings) {
            all.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        WeirAvroConverter converter = new WeirAvroConverter();
        converter.configure(all, false);
        return converter;
    }

    SchemaAndValue roundTrip(Schema schema, Object value, String... settings) {
        return converter(settings).toConnectData(TOPIC, converter(settings).fromConnectData(TOPIC, schema, value));
    }

    /** Registers a schema, written with single quotes, and returns a record of it. */
    byte[] record(String schema, String hexDatum) {
        byte[] datum = HexFormat.of().parseHex(hexDatum.replace(" ", ""));
        int id = registry.register(TOPIC + "-value", schema.replace('\'', '"'));
        return ByteBuffer.allocate(5 + datum.length)
                .put((byte) 0)
                .putInt(id)
                .put(datum)
                .array();
    }

    String schemaOf(byte[] record) {
        return registry.schema(ByteBuffer.wrap(record).getInt(1)).replace('"', '\'');
    }
}
