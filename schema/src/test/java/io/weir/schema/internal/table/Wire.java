package io.weir.schema.internal.table;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.storage.SimpleHeaderConverter;

/** A record as it is in Kafka, and as each converter hands it to a sink. The key and the value may be null. */
public record Wire(String topic, long offset, String key, String value, Map<String, String> headers) {
    /** The timestamp of every record: 2026-03-01T10:00:00Z. */
    public static final long TIMESTAMP = 1_772_359_200_000L;

    private static final JsonConverter WITH_SCHEMAS = converter(true);
    private static final JsonConverter WITHOUT_SCHEMAS = converter(false);

    public static Wire of(String value) {
        return new Wire("topic", 0, null, value, Map.of());
    }

    /** The record that {@code JsonConverter} makes of a row, with its schema. */
    public static Wire ofRow(Struct row) {
        return of(new String(WITH_SCHEMAS.fromConnectData("topic", row.schema(), row), StandardCharsets.UTF_8));
    }

    /** Through {@code ByteArrayConverter}. */
    public SinkRecord asBytes() {
        return record(bytes(utf8(key)), bytes(utf8(value)));
    }

    /** Through {@code JsonConverter}, with {@code schemas.enable} set as the key and the value need it. */
    public SinkRecord throughJsonConverter() {
        return record(convert(key), convert(value));
    }

    /** This record's position and headers around other data. */
    public SinkRecord record(SchemaAndValue keyData, SchemaAndValue valueData) {
        ConnectHeaders converted = new ConnectHeaders();
        SimpleHeaderConverter converter = new SimpleHeaderConverter();
        headers.forEach((name, text) -> converted.add(name, converter.toConnectHeader(topic, name, utf8(text))));
        return new SinkRecord(
                topic,
                0,
                keyData.schema(),
                keyData.value(),
                valueData.schema(),
                valueData.value(),
                offset,
                TIMESTAMP,
                TimestampType.CREATE_TIME,
                converted);
    }

    public static SchemaAndValue bytes(byte[] bytes) {
        return new SchemaAndValue(org.apache.kafka.connect.data.Schema.OPTIONAL_BYTES_SCHEMA, bytes);
    }

    private SchemaAndValue convert(String json) {
        boolean wrapped = json != null && json.startsWith("{\"schema\":");
        return (wrapped ? WITH_SCHEMAS : WITHOUT_SCHEMAS).toConnectData(topic, utf8(json));
    }

    private static byte[] utf8(String text) {
        return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    }

    private static JsonConverter converter(boolean schemas) {
        JsonConverter converter = new JsonConverter();
        converter.configure(Map.of("schemas.enable", schemas, "replace.null.with.default", false), false);
        return converter;
    }
}
