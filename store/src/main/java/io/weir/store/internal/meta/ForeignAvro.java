package io.weir.store.internal.meta;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Reads Avro files that have another writer's schema or codec. */
final class ForeignAvro {
    private static final Map<String, Schema> SCHEMAS = new ConcurrentHashMap<>();

    private ForeignAvro() {}

    /** The file's records, end to end, encoded in the given schema. Fields are matched by name. */
    static byte[] recode(byte[] file, String schemaText) throws IOException {
        Schema schema = SCHEMAS.computeIfAbsent(schemaText, text -> new Schema.Parser().parse(text));
        // The fast reader compiles each file's schema anew, which costs more than it saves on a manifest.
        GenericData model = new GenericData().setFastReaderEnabled(false);
        GenericDatumWriter<Object> writer = new GenericDatumWriter<>(schema, model);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Encoder encoder = EncoderFactory.get().binaryEncoder(bytes, null);
        try (DataFileStream<Object> records =
                new DataFileStream<>(new ByteArrayInputStream(file), new GenericDatumReader<>(null, schema, model))) {
            for (Object record : records) {
                writer.write(record, encoder);
            }
        }
        encoder.flush();
        return bytes.toByteArray();
    }
}
