package io.weir.schema.internal.avro;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** Random schemas, as any producer might have, and records of them, encoded by Avro's own library. */
final class RandomAvro {
    /** Each # becomes a number, so that names are distinct. */
    private static final List<String> LEAVES = """
            'null'
            'boolean'
            'int'
            'long'
            'float'
            'double'
            'string'
            'bytes'
            {'type':'int','connect.type':'int8'}
            {'type':'enum','name':'E#','symbols':['A','B','é']}
            {'type':'fixed','name':'F#','size':3}
            {'type':'bytes','logicalType':'decimal','precision':18,'scale':2}
            {'type':'bytes','logicalType':'decimal','precision':38,'scale':10}
            {'type':'bytes','logicalType':'decimal','precision':60,'scale':30}
            {'type':'fixed','name':'D#','size':4,'logicalType':'decimal','precision':9}
            {'type':'bytes','logicalType':'big-decimal'}
            {'type':'string','logicalType':'uuid'}
            {'type':'fixed','name':'U#','size':16,'logicalType':'uuid'}
            {'type':'fixed','name':'P#','size':12,'logicalType':'duration'}
            {'type':'int','logicalType':'date'}
            {'type':'int','logicalType':'time-millis'}
            {'type':'long','logicalType':'time-micros'}
            {'type':'long','logicalType':'timestamp-millis'}
            {'type':'long','logicalType':'timestamp-micros'}
            {'type':'long','logicalType':'timestamp-nanos'}
            {'type':'long','logicalType':'local-timestamp-millis'}
            {'type':'long','logicalType':'local-timestamp-micros'}
            {'type':'long','logicalType':'local-timestamp-nanos'}
            {'type':'long','logicalType':'unheard-of'}
            {'type':'record','name':'N#','fields':[{'name':'v','type':'int'},{'name':'next','type':['null','N#']}]}
            """.lines().toList();

    private static final double[] DOUBLES = {0.0, -0.0, 0.1, Double.NaN, Double.NEGATIVE_INFINITY, 1e300, 1e-45};
    private static final List<String> TEXTS = List.of("", "a", "7", "null", "城市", "😀\0\"", "x".repeat(200));

    private final Random random;
    private int names;

    RandomAvro(Random random) {
        this.random = random;
    }

    /** A record whose first field is a long, so that it always has a column. */
    Schema schema() {
        String text = "{'type':'record','name':'Row','fields':[{'name':'id','type':'long'}," + fields(0) + "]}";
        return new Schema.Parser().parse(text.replace('\'', '"'));
    }

    /** A record in the prefix form. Half of them give the sizes of their arrays' blocks. */
    byte[] record(int id, Schema schema) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.writeBytes(WireFormat.serial(id));
        BinaryEncoder out = random.nextBoolean()
                ? EncoderFactory.get().directBinaryEncoder(bytes, null)
                : new EncoderFactory().configureBlockSize(64).blockingBinaryEncoder(bytes, null);
        try {
            new GenericDatumWriter<>(schema, new GenericData()).write(value(schema), out);
            out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private String fields(int depth) {
        return IntStream.rangeClosed(0, random.nextInt(6))
                .mapToObj(i -> "{'name':'f%s','type':%s}".formatted(i, type(depth)))
                .collect(Collectors.joining(","));
    }

    private String type(int depth) {
        if (random.nextInt(3) > 0) {
            return branch(depth);
        }
        Map<String, String> branches = new LinkedHashMap<>();
        for (int i = random.nextInt(4); i >= 0; i--) {
            String branch = random.nextInt(3) == 0 ? "'null'" : branch(depth);
            branches.put(new Schema.Parser().parse(branch.replace('\'', '"')).getFullName(), branch);
        }
        return "[" + String.join(",", branches.values()) + "]";
    }

    private String branch(int depth) {
        return switch (depth < 3 ? random.nextInt(10) : -1) {
            case 0 -> "{'type':'array','items':" + type(depth + 1) + "}";
            case 1 -> "{'type':'map','values':" + type(depth + 1) + "}";
            case 2 -> "{'type':'record','name':'R%s','fields':[%s]}".formatted(names++, fields(depth + 1));
            default -> pick(LEAVES).replace("#", String.valueOf(names++));
        };
    }

    private Object value(Schema schema) {
        String logical = String.valueOf(schema.getProp("logicalType"));
        return switch (schema.getType()) {
            case NULL -> null;
            case BOOLEAN -> random.nextBoolean();
            case INT ->
                schema.getProp("connect.type") != null ? (int) (byte) random.nextInt() : (int) number(logical, 32);
            case LONG -> number(logical, 64);
            case FLOAT -> (float) DOUBLES[random.nextInt(DOUBLES.length)];
            case DOUBLE -> DOUBLES[random.nextInt(DOUBLES.length)];
            case STRING -> pick(TEXTS);
            case BYTES -> bytes(schema, logical);
            case FIXED -> fixed(schema, logical);
            case ENUM -> new GenericData.EnumSymbol(schema, pick(schema.getEnumSymbols()));
            case UNION -> value(pick(schema.getTypes()));
            case ARRAY -> {
                List<Object> list = new ArrayList<>();
                IntStream.range(0, random.nextInt(4)).forEach(i -> list.add(value(schema.getElementType())));
                yield list;
            }
            case MAP -> {
                Map<String, Object> map = new LinkedHashMap<>();
                IntStream.range(0, random.nextInt(4)).forEach(i -> map.put(pick(TEXTS), value(schema.getValueType())));
                yield map;
            }
            case RECORD -> {
                GenericData.Record record = new GenericData.Record(schema);
                schema.getFields().forEach(field -> record.put(field.pos(), value(field.schema())));
                yield record;
            }
        };
    }

    private long number(String logical, int bits) {
        if (logical.equals("date")) {
            return random.nextInt(-700_000, 2_900_000);
        }
        if (logical.startsWith("time-")) {
            return random.nextLong(logical.endsWith("millis") ? 86_400_000 : 86_400_000_000L);
        }
        return random.nextLong() >> random.nextInt(logical.contains("timestamp") ? 19 : 64 - bits, 64);
    }

    private ByteBuffer bytes(Schema schema, String logical) {
        BigInteger unscaled = BigInteger.valueOf(random.nextLong() >> random.nextInt(5, 64));
        return switch (logical) {
            case "decimal" -> ByteBuffer.wrap(unscaled.toByteArray());
            case "big-decimal" ->
                new Conversions.BigDecimalConversion()
                        .toBytes(new BigDecimal(unscaled, random.nextInt(-5, 30)), schema, schema.getLogicalType());
            default -> ByteBuffer.wrap(noise(random.nextInt(5)));
        };
    }

    private GenericData.Fixed fixed(Schema schema, String logical) {
        byte[] bytes = logical.equals("decimal")
                ? ByteBuffer.allocate(4)
                        .putInt(random.nextInt() >> random.nextInt(2, 32))
                        .array()
                : noise(schema.getFixedSize());
        return new GenericData.Fixed(schema, bytes);
    }

    private byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
