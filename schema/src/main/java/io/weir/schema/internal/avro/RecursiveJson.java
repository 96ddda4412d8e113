package io.weir.schema.internal.avro;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.kafka.connect.errors.DataException;

/**
 * Reads a record that contains its own type as JSON text, since no column type is endless. A union shows as its
 * value, a decimal as a number, and other bytes as base64.
 */
final class RecursiveJson {
    private static final JsonFactory JSON = new JsonFactory();

    private final AvroInput in;
    private final JsonGenerator out;

    private RecursiveJson(AvroInput in, JsonGenerator out) {
        this.in = in;
        this.out = out;
    }

    static String read(Schema avro, AvroInput in) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text)) {
            new RecursiveJson(in, out).copy(avro);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private void copy(Schema avro) throws IOException {
        in.spend(1);
        if (out.getOutputContext().getNestingDepth() > TypeCompiler.MAX_DEPTH) {
            throw new DataException("the recursive record nests more than %s deep".formatted(TypeCompiler.MAX_DEPTH));
        }
        switch (avro.getType()) {
            case NULL -> out.writeNull();
            case BOOLEAN -> out.writeBoolean(in.readBoolean());
            case INT -> out.writeNumber(in.readInt());
            case LONG -> out.writeNumber(in.readLong());
            case FLOAT -> out.writeNumber(in.readFloat());
            case DOUBLE -> out.writeNumber(in.readDouble());
            case STRING -> out.writeString(in.readString());
            case BYTES -> copyBytes(avro, in.readBytes(in.readLength()));
            case FIXED -> copyBytes(avro, in.readBytes(avro.getFixedSize()));
            case ENUM -> out.writeString(in.spendText(in.readOneOf(avro.getEnumSymbols(), "enum")));
            case UNION -> copy(in.readOneOf(avro.getTypes(), "union"));
            case ARRAY -> copyArray(avro.getElementType());
            case MAP -> copyMap(avro.getValueType());
            case RECORD -> copyRecord(avro);
        }
    }

    private void copyBytes(Schema avro, byte[] bytes) throws IOException {
        // Printing takes quadratic time in the digits, so an absurd decimal stays bytes.
        if (avro.getLogicalType() instanceof LogicalTypes.Decimal decimal && bytes.length > 0 && bytes.length <= 512) {
            out.writeNumber(new BigDecimal(new BigInteger(bytes), decimal.getScale()));
        } else {
            out.writeBinary(bytes);
        }
    }

    private void copyArray(Schema element) throws IOException {
        out.writeStartArray();
        for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
            for (long i = 0; i < count; i++) {
                copy(element);
            }
        }
        out.writeEndArray();
    }

    private void copyMap(Schema value) throws IOException {
        out.writeStartObject();
        for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
            for (long i = 0; i < count; i++) {
                out.writeFieldName(in.readString());
                copy(value);
            }
        }
        out.writeEndObject();
    }

    private void copyRecord(Schema avro) throws IOException {
        out.writeStartObject();
        for (Schema.Field field : avro.getFields()) {
            out.writeFieldName(in.spendText(field.name()));
            copy(field.schema());
        }
        out.writeEndObject();
    }
}
