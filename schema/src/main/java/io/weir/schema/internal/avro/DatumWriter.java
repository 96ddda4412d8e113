package io.weir.schema.internal.avro;

import io.weir.schema.internal.avro.AvroType.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the encoder of one Connect schema's values under one Avro schema. The Avro schema may be anybody's, so
 * fields are matched by name, and a pairing that would drop or reinterpret a value is refused.
 */
final class DatumWriter {
    private final Mapping mapping;

    /** Encodes a value. Thread-safe. */
    interface Plan {
        void write(@Nullable Object value, Encoder out) throws IOException;
    }

    private interface NonNullPlan {
        void write(Object value, Encoder out) throws IOException;
    }

    DatumWriter(Mapping mapping) {
        this.mapping = mapping;
    }

    Plan plan(AvroType type, Schema schema) {
        NonNullPlan present = nonNull(type, schema);
        Object substitute = schema.isOptional() && mapping.keepsNulls() ? null : schema.defaultValue();
        return (given, out) -> {
            Object value = given == null ? substitute : given;
            if (value != null) {
                present.write(value, out);
            } else if (type.nullBranch() >= 0) {
                out.writeIndex(type.nullBranch());
            } else if (type.kind() != Kind.NULL) {
                throw new DataException("it is null, but not optional");
            }
        };
    }

    private NonNullPlan nonNull(AvroType type, Schema schema) {
        if (type.kind() == Kind.OPTIONAL && !isUnionOfOne(type, schema)) {
            return branch(type, 0, schema);
        }
        if (type.kind() == Kind.OPTIONAL || type.kind() == Kind.UNION) {
            return union(type, schema);
        }
        requireFit(type, schema);
        return switch (type.kind()) {
            case BOOLEAN -> (value, out) -> out.writeBoolean(ConnectValues.as(Boolean.class, schema, value));
            case INT, LONG -> integer(type, schema);
            case FLOAT -> (value, out) -> out.writeFloat(ConnectValues.as(Float.class, schema, value));
            case DOUBLE ->
                (value, out) -> out.writeDouble(
                        value instanceof Float narrow ? narrow : ConnectValues.as(Double.class, schema, value));
            case STRING -> (value, out) -> out.writeBytes(utf8(ConnectValues.as(String.class, schema, value)));
            case BYTES -> (value, out) -> out.writeBytes(ConnectValues.toBytes(type.connect(), value));
            case RAW_BYTES -> (value, out) -> out.writeFixed(ConnectValues.toBytes(type.connect(), value));
            case FIXED -> (value, out) -> out.writeFixed(fixed(type, ConnectValues.toBytes(type.connect(), value)));
            case ENUM -> (value, out) -> out.writeEnum(ordinal(type, ConnectValues.as(String.class, schema, value)));
            case ARRAY -> array(type, schema);
            case MAP -> map(type, schema);
            case RECORD -> record(type, schema);
            default -> throw new DataException("Weir reads this Avro type, but does not write it");
        };
    }

    private static boolean isUnionOfOne(AvroType type, Schema schema) {
        return Vocabulary.UNION.equals(schema.name())
                && !Vocabulary.UNION.equals(type.connect().name());
    }

    private static void requireFit(AvroType type, Schema schema) {
        Schema target = type.connect();
        boolean fits = switch (schema.type()) {
            // The names of numbers give their units.
            case INT8, INT16, INT32, INT64 ->
                (type.kind() == Kind.INT || type.kind() == Kind.LONG)
                        && (schema.name() == null
                                || target.name() == null
                                || schema.name().equals(target.name()));
            case FLOAT32 -> type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE;
            default ->
                schema.type() == target.type() && ConnectValues.isDecimal(schema) == ConnectValues.isDecimal(target);
        };
        if (!fits) {
            throw new DataException(
                    "it is %s, but %s in the Avro schema".formatted(describe(schema), describe(target)));
        }
    }

    private static String describe(Schema schema) {
        return schema.name() == null ? schema.type().toString() : schema.type() + " named " + schema.name();
    }

    private static NonNullPlan integer(AvroType type, Schema schema) {
        return (value, out) ->
                out.writeLong(ConnectValues.requireFit(type.connect(), ConnectValues.toLong(schema, value)));
    }

    private static ByteBuffer utf8(String text) {
        try {
            return StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(text.toCharArray()));
        } catch (CharacterCodingException e) {
            throw new DataException("the text holds half a surrogate pair, which UTF-8 cannot carry", e);
        }
    }

    private static byte[] fixed(AvroType type, byte[] bytes) {
        int size = type.avro().getFixedSize();
        if (bytes.length == size) {
            return bytes;
        }
        if (bytes.length > size || bytes.length == 0 || !ConnectValues.isDecimal(type.connect())) {
            throw new DataException("it has %s bytes, but its fixed size is %s".formatted(bytes.length, size));
        }
        byte[] extended = new byte[size];
        Arrays.fill(extended, (byte) (bytes[0] >> 7));
        System.arraycopy(bytes, 0, extended, size - bytes.length, bytes.length);
        return extended;
    }

    private static int ordinal(AvroType type, String symbol) {
        if (!type.avro().hasEnumSymbol(symbol)) {
            throw new DataException("it is no symbol of the enum " + type.avro().getFullName());
        }
        return type.avro().getEnumOrdinal(symbol);
    }

    private NonNullPlan array(AvroType type, Schema schema) {
        Plan element = plan(type.member(0), schema.valueSchema());
        return (value, out) -> {
            Collection<?> elements = ConnectValues.as(Collection.class, schema, value);
            out.setItemCount(elements.size());
            for (Object item : elements) {
                element.write(item, out);
            }
            out.writeArrayEnd();
        };
    }

    private NonNullPlan map(AvroType type, Schema schema) {
        Plan key = plan(type.member(0), schema.keySchema());
        Plan item = plan(type.member(1), schema.valueSchema());
        return (value, out) -> {
            Map<?, ?> entries = ConnectValues.as(Map.class, schema, value);
            out.setItemCount(entries.size());
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                key.write(entry.getKey(), out);
                item.write(entry.getValue(), out);
            }
            out.writeMapEnd();
        };
    }

    private NonNullPlan record(AvroType type, Schema schema) {
        List<String> avroNames = AvroNames.ofFields(schema, mapping);
        Set<String> unwritten = new LinkedHashSet<>();
        schema.fields().forEach(field -> unwritten.add(field.name()));
        List<NonNullPlan> fields = new ArrayList<>();
        for (org.apache.avro.Schema.Field target : type.avro().getFields()) {
            int index = avroNames.indexOf(target.name());
            Field source = index >= 0 ? schema.fields().get(index) : schema.field(target.name());
            if (source == null) {
                fields.add(absentField(target, type.member(target.pos())));
            } else {
                unwritten.remove(source.name());
                fields.add(field(source, type.member(target.pos())));
            }
        }
        if (!unwritten.isEmpty()) {
            throw new DataException("the Avro schema lacks the fields " + unwritten);
        }
        return (value, out) -> {
            Struct struct = struct(schema, value);
            for (NonNullPlan field : fields) {
                field.write(struct, out);
            }
        };
    }

    private NonNullPlan field(Field field, AvroType type) {
        Plan plan;
        try {
            plan = plan(type, field.schema());
        } catch (DataException e) {
            throw FieldException.within(field.name(), e);
        }
        return (struct, out) -> {
            try {
                plan.write(((Struct) struct).getWithoutDefault(field.name()), out);
            } catch (DataException e) {
                throw FieldException.within(field.name(), e);
            }
        };
    }

    private static NonNullPlan absentField(org.apache.avro.Schema.Field field, AvroType type) {
        if (field.hasDefaultValue()) {
            Object fallback = GenericData.get().getDefaultValue(field);
            GenericDatumWriter<Object> writer = new GenericDatumWriter<>(field.schema());
            return (struct, out) -> writer.write(fallback, out);
        }
        if (type.nullBranch() >= 0) {
            return (struct, out) -> out.writeIndex(type.nullBranch());
        }
        throw new DataException("the Avro schema requires the field " + field.name());
    }

    private NonNullPlan union(AvroType type, Schema schema) {
        if (!Vocabulary.UNION.equals(schema.name())) {
            throw new DataException("it is %s, but a union in the Avro schema".formatted(describe(schema)));
        }
        List<NonNullPlan> branches = schema.fields().stream()
                .map(field -> branch(type, memberFor(type, field), field.schema()))
                .toList();
        return (value, out) -> {
            Struct struct = struct(schema, value);
            int set = 0;
            for (Field field : schema.fields()) {
                Object member = struct.getWithoutDefault(field.name());
                if (member != null) {
                    branches.get(field.index()).write(member, out);
                    set++;
                }
            }
            if (set == 0 && type.nullBranch() >= 0) {
                out.writeIndex(type.nullBranch());
            } else if (set != 1) {
                throw new DataException("a union has one field set, not " + set);
            }
        };
    }

    private static int memberFor(AvroType union, Field field) {
        for (int i = 0; i < union.members().size(); i++) {
            AvroType member = union.member(i);
            List<String> names = Arrays.asList(
                    union.members().get(i).name(),
                    member.avro().getFullName(),
                    AvroNames.simple(String.valueOf(member.connect().name())));
            if (union.members().size() == 1 || names.contains(field.name())) {
                return i;
            }
        }
        throw new DataException("the Avro schema's union lacks the branch " + field.name());
    }

    private NonNullPlan branch(AvroType union, int index, Schema schema) {
        NonNullPlan member = nonNull(union.member(index), schema);
        int branch = union.branchOf(index);
        return (value, out) -> {
            out.writeIndex(branch);
            member.write(value, out);
        };
    }

    private static Struct struct(Schema schema, Object value) {
        Struct struct = ConnectValues.as(Struct.class, schema, value);
        if (struct.schema().fields().size() != schema.fields().size()) {
            throw new DataException("the struct has other fields than its schema");
        }
        return struct;
    }
}
