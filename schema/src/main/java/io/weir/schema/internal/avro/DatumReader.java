package io.weir.schema.internal.avro;

import io.weir.schema.internal.avro.AvroType.Member;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Decodes one datum into Connect data. */
final class DatumReader {
    private final AvroInput in;
    private final Mapping mapping;

    DatumReader(AvroInput in, Mapping mapping) {
        this.in = in;
        this.mapping = mapping;
    }

    @Nullable
    Object read(AvroType type) {
        in.spend(1);
        return switch (type.kind()) {
            case NULL -> null;
            case BOOLEAN -> in.readBoolean();
            case INT, LONG -> ConnectValues.fromLong(type.connect(), in.readLong());
            case FLOAT -> in.readFloat();
            case DOUBLE -> in.readDouble();
            case STRING -> in.readString();
            case BYTES -> bytes(type, in.readLength());
            case RAW_BYTES -> bytes(type, in.remaining());
            case FIXED -> bytes(type, type.avro().getFixedSize());
            case ENUM -> in.readOneOf(type.avro().getEnumSymbols(), "enum");
            case UUID -> in.readUuid();
            case DURATION -> duration(type);
            case BIG_DECIMAL -> bigDecimal(type);
            case ARRAY -> array(type.member(0));
            case MAP -> map(type.member(0), type.member(1));
            case RECORD -> record(type);
            case OPTIONAL -> optional(type);
            case UNION -> union(type);
            case RECURSIVE -> RecursiveJson.read(type.avro(), in);
        };
    }

    private Object bytes(AvroType type, int length) {
        return ConnectValues.fromBytes(type.connect(), in.readBytes(length));
    }

    private Struct duration(AvroType type) {
        Struct duration = new Struct(type.connect());
        for (Field part : type.connect().fields()) {
            duration.put(part, in.readUnsignedFixedInt());
        }
        return duration;
    }

    private Struct bigDecimal(AvroType type) {
        int end = in.readEnd();
        Struct decimal = new Struct(type.connect())
                .put("value", in.readBytes(in.readLength()))
                .put("scale", in.readInt());
        in.requireAt(end);
        return decimal;
    }

    private List<@Nullable Object> array(AvroType element) {
        List<@Nullable Object> list = new ArrayList<>();
        for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
            for (long i = 0; i < count; i++) {
                list.add(read(element));
            }
        }
        return list;
    }

    private Map<@Nullable Object, @Nullable Object> map(AvroType key, AvroType value) {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (long count = in.readBlockCount(); count > 0; count = in.readBlockCount()) {
            for (long i = 0; i < count; i++) {
                int before = map.size();
                map.put(read(key), read(value));
                if (map.size() == before) {
                    throw repeatedKey();
                }
            }
        }
        return map;
    }

    static DataException repeatedKey() {
        return new DataException("the map has the same key twice");
    }

    private Struct record(AvroType type) {
        Struct struct = new Struct(type.connect());
        for (Field field : type.connect().fields()) {
            try {
                struct.put(field, read(type.member(field.index())));
            } catch (DataException e) {
                throw FieldException.within(field.name(), e);
            }
        }
        return struct;
    }

    private @Nullable Object optional(AvroType type) {
        Member branch = type.readBranch(in);
        if (branch == null) {
            return mapping.keepsNulls() ? null : type.connect().defaultValue();
        }
        return read(branch.type());
    }

    private @Nullable Struct union(AvroType type) {
        Member branch = type.readBranch(in);
        if (branch == null) {
            return null;
        }
        in.spend(type.members().size());
        return new Struct(type.connect()).put(branch.name(), read(branch.type()));
    }
}
