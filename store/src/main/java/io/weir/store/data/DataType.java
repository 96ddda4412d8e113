package io.weir.store.data;

import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One of Paimon's types. Immutable, and nullable unless made {@link #notNull()}. */
public final class DataType {
    /** The family of a type. More may be added. */
    public enum Kind {
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        FLOAT,
        DOUBLE,
        DECIMAL,
        CHAR,
        VARCHAR,
        BINARY,
        VARBINARY,
        DATE,
        TIME,
        TIMESTAMP,
        TIMESTAMP_LTZ,
        ARRAY,
        MAP,
        ROW
    }

    /** The length of {@link #STRING} and {@link #BYTES}. */
    public static final int UNBOUNDED = Integer.MAX_VALUE;

    public static final DataType BOOLEAN = scalar(Kind.BOOLEAN, 0);
    public static final DataType TINYINT = scalar(Kind.TINYINT, 0);
    public static final DataType SMALLINT = scalar(Kind.SMALLINT, 0);
    public static final DataType INT = scalar(Kind.INT, 0);
    public static final DataType BIGINT = scalar(Kind.BIGINT, 0);
    public static final DataType FLOAT = scalar(Kind.FLOAT, 0);
    public static final DataType DOUBLE = scalar(Kind.DOUBLE, 0);
    public static final DataType DATE = scalar(Kind.DATE, 0);
    public static final DataType STRING = scalar(Kind.VARCHAR, UNBOUNDED);
    public static final DataType BYTES = scalar(Kind.VARBINARY, UNBOUNDED);

    private final Kind kind;
    private final boolean nullable;
    private final int precision;
    private final int scale;
    private final List<Field> fields;

    private DataType(Kind kind, boolean nullable, int precision, int scale, List<Field> fields) {
        this.kind = kind;
        this.nullable = nullable;
        this.precision = precision;
        this.scale = scale;
        this.fields = List.copyOf(fields);
    }

    /** Parses a type such as {@code DECIMAL(10, 2) NOT NULL} or {@code ARRAY<ROW<x INT>>}, in any letter case. */
    public static DataType parse(String text) {
        return TypeParser.type(text);
    }

    public static DataType decimal(int precision, int scale) {
        return new DataType(
                Kind.DECIMAL,
                true,
                within("DECIMAL precision", precision, 1, 38),
                within("DECIMAL scale", scale, 0, precision),
                List.of());
    }

    /** Holds milliseconds, whatever the precision. */
    public static DataType time(int precision) {
        return scalar(Kind.TIME, within("TIME precision", precision, 0, 9));
    }

    public static DataType timestamp(int precision) {
        return scalar(Kind.TIMESTAMP, within("TIMESTAMP precision", precision, 0, 9));
    }

    /** {@code TIMESTAMP WITH LOCAL TIME ZONE}: an instant. */
    public static DataType timestampLtz(int precision) {
        return scalar(Kind.TIMESTAMP_LTZ, within("TIMESTAMP precision", precision, 0, 9));
    }

    public static DataType array(DataType element) {
        return nested(Kind.ARRAY, List.of(Field.of("element", element)));
    }

    public static DataType map(DataType key, DataType value) {
        return nested(Kind.MAP, List.of(Field.of("key", key), Field.of("value", value)));
    }

    public static DataType row(List<Field> fields) {
        return nested(Kind.ROW, fields);
    }

    static DataType sized(Kind kind, int length) {
        return scalar(kind, within(kind + " length", length, 1, UNBOUNDED));
    }

    private static DataType scalar(Kind kind, int precision) {
        return new DataType(kind, true, precision, 0, List.of());
    }

    private static DataType nested(Kind kind, List<Field> fields) {
        return new DataType(kind, true, 0, 0, fields);
    }

    private static int within(String what, int value, int min, int max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException("%s must be from %s to %s, not %s.".formatted(what, min, max, value));
        }
        return value;
    }

    public Kind kind() {
        return kind;
    }

    public boolean nullable() {
        return nullable;
    }

    /** Digits of a decimal, fraction digits of a time, or the length of text or binary; otherwise 0. */
    public int precision() {
        return precision;
    }

    public int scale() {
        return scale;
    }

    /** The members of a ROW, the {@code element} of an ARRAY, or the {@code key} and {@code value} of a MAP. */
    public List<Field> fields() {
        return fields;
    }

    public boolean isNested() {
        return kind == Kind.ARRAY || kind == Kind.MAP || kind == Kind.ROW;
    }

    public DataType notNull() {
        return withNullable(false);
    }

    public DataType withNullable(boolean mayBeNull) {
        return new DataType(kind, mayBeNull, precision, scale, fields);
    }

    /** This nested type with other {@link #fields()}. */
    public DataType withFields(List<Field> newFields) {
        if (kind != Kind.ROW && newFields.size() != fields.size()) {
            throw new IllegalArgumentException("%s has %s fields.".formatted(kind, fields.size()));
        }
        return new DataType(kind, nullable, precision, scale, newFields);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DataType that
                && kind == that.kind
                && nullable == that.nullable
                && precision == that.precision
                && scale == that.scale
                && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind.name(), nullable, precision, scale, fields);
    }

    /** The type as Paimon spells it, and as {@link #parse} reads it. */
    @Override
    public String toString() {
        String name = switch (kind) {
            case DECIMAL -> "DECIMAL(" + precision + ", " + scale + ")";
            case VARCHAR -> precision == UNBOUNDED ? "STRING" : "VARCHAR(" + precision + ")";
            case VARBINARY -> precision == UNBOUNDED ? "BYTES" : "VARBINARY(" + precision + ")";
            case CHAR, BINARY, TIME, TIMESTAMP -> kind + "(" + precision + ")";
            case TIMESTAMP_LTZ -> "TIMESTAMP(" + precision + ") WITH LOCAL TIME ZONE";
            case ARRAY, MAP ->
                fields.stream()
                        .map(field -> field.type().toString())
                        .collect(Collectors.joining(", ", kind + "<", ">"));
            case ROW -> fields.stream().map(Field::toString).collect(Collectors.joining(", ", "ROW<", ">"));
            default -> kind.name();
        };
        return nullable ? name : name + " NOT NULL";
    }
}
