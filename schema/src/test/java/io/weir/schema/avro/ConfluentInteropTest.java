package io.weir.schema.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.apicurio.registry.utils.converter.avro.AvroData;
import io.weir.schema.internal.table.Captures;
import io.weir.schema.internal.table.Wire;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.avro.AvroSchema;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.CachedSchemaRegistryClient;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.SchemaRegistryClient;
import org.apache.flink.avro.registry.confluent.shaded.io.confluent.kafka.schemaregistry.client.rest.entities.SchemaReference;
import org.apache.flink.formats.avro.registry.confluent.ConfluentSchemaRegistryCoder;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the converter to a stand-in for Confluent's, put together from others' code: Confluent's own registry client,
 * Flink's framing, Avro's encoding, and Apicurio's port of Confluent's mapping.
 */
class ConfluentInteropTest extends ConverterTestBase {
    private final SchemaRegistryClient confluent = new CachedSchemaRegistryClient(registry.url(), 100);
    private final ConfluentSchemaRegistryCoder coder = new ConfluentSchemaRegistryCoder("t-value", confluent);
    private final AvroData mapping = new AvroData(100);

    @ParameterizedTest
    @MethodSource("io.weir.schema.internal.table.Captures#names")
    void eachReadsWhatTheOtherWrites(String capture) throws IOException {
        WeirAvroConverter ours = converter();
        List<SchemaAndValue> records = Captures.records(capture).values().stream()
                .flatMap(List::stream)
                .flatMap((Wire wire) -> Stream.of(wire.key(), wire.value()))
                .filter(Objects::nonNull)
                .map(json -> AvroReencoder.connectData(json.getBytes(UTF_8)))
                .filter(data -> data.value() != null)
                .toList();

        assertThat(records).isNotEmpty();
        for (SchemaAndValue data : records) {
            byte[] written = ours.fromConnectData(TOPIC, data.schema(), data.value());

            assertThat(json(ours.toConnectData(TOPIC, written), false)).isEqualTo(json(data, false));
            // The stand-in replaces a null by its default, so that is done to both sides.
            assertThat(json(theyRead(written), true)).isEqualTo(json(data, true));
            assertThat(json(ours.toConnectData(TOPIC, theyWrite(data)), true)).isEqualTo(json(data, true));
        }
    }

    @Test
    void bothRegisterTheSameSchemaAndWriteTheSameBytes() throws IOException {
        SchemaAndValue event = AvroReencoder.connectData(Captures.records("pg-types-time")
                .values()
                .iterator()
                .next()
                .get(0)
                .value()
                .getBytes(UTF_8));

        byte[] theirs = theyWrite(event);

        assertThat(converter("auto.register.schemas=false").fromConnectData(TOPIC, event.schema(), event.value()))
                .isEqualTo(theirs);
    }

    @Test
    void followsReferencesThatConfluentsClientRegistered() throws Exception {
        String ad = "{\"type\":\"record\",\"name\":\"a.Ad\",\"fields\":[{\"name\":\"n\",\"type\":\"int\"}]}";
        String click = "{\"type\":\"record\",\"name\":\"Click\",\"fields\":[{\"name\":\"ad\",\"type\":\"a.Ad\"}]}";
        Map<String, String> credentials =
                Map.of("basic.auth.credentials.source", "USER_INFO", "basic.auth.user.info", "me:pw");
        registry.requireHeaders(Map.of("Authorization", "Basic bWU6cHc="));
        SchemaRegistryClient client = new CachedSchemaRegistryClient(registry.url(), 10, credentials);
        client.register("ads", new AvroSchema(ad));
        int id = client.register(
                "t-value",
                new AvroSchema(click, List.of(new SchemaReference("a.Ad", "ads", 1)), Map.of("a.Ad", ad), null));
        byte[] record =
                ByteBuffer.allocate(6).put((byte) 0).putInt(id).put((byte) 0x0e).array();

        SchemaAndValue read = converter("basic.auth.credentials.source=USER_INFO", "basic.auth.user.info=me:pw")
                .toConnectData(TOPIC, record);

        assertThat(((Struct) read.value()).getStruct("ad").get("n")).isEqualTo(7);
    }

    @Test
    void confluentsStrictParserTakesOddNames() throws Exception {
        Schema schema = SchemaBuilder.struct()
                .name("my-db.2024.Value")
                .field("unit price", Schema.INT32_SCHEMA)
                .build();
        converter().fromConnectData(TOPIC, schema, new Struct(schema).put("unit price", 7));

        AvroSchema strict =
                new AvroSchema(confluent.getSchemaById(1).canonicalString(), List.of(), Map.of(), null, true);

        assertThat(strict.rawSchema().getFields().get(0).name()).isEqualTo("unit_price");
    }

    private SchemaAndValue theyRead(byte[] record) throws IOException {
        InputStream in = new ByteArrayInputStream(record);
        org.apache.avro.Schema avro =
                new org.apache.avro.Schema.Parser().parse(coder.readSchema(in).toString());
        Object datum =
                new GenericDatumReader<>(avro).read(null, DecoderFactory.get().directBinaryDecoder(in, null));
        assertThat(in.available()).isZero();
        return mapping.toConnectData(avro, datum);
    }

    private byte[] theyWrite(SchemaAndValue data) throws IOException {
        org.apache.avro.Schema avro = mapping.fromConnectSchema(data.schema());
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        coder.writeSchema(new AvroSchema(avro.toString()).rawSchema(), out);
        new GenericDatumWriter<>(avro)
                .write(
                        mapping.fromConnectData(data.schema(), data.value()),
                        EncoderFactory.get().directBinaryEncoder(out, null));
        return out.toByteArray();
    }

    /** Schema and value as text, since Connect's equality fails on bytes. */
    private static String json(SchemaAndValue data, boolean withDefaults) {
        JsonConverter json = new JsonConverter();
        json.configure(Map.of("replace.null.with.default", withDefaults), false);
        return new String(json.fromConnectData(TOPIC, data.schema(), data.value()), UTF_8);
    }
}
