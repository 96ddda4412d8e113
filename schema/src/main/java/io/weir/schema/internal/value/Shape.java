package io.weir.schema.internal.value;

import io.weir.store.data.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The type that a source gives a value: how to understand its node on a {@link Tape}, and which table type holds it
 * without loss. Immutable. Work on a shape is cached by its identity, so a format makes one for each schema.
 */
public final class Shape {
    /** How a value is understood. */
    public enum Kind {
        /** The source has no schema. */
        ANY,
        /** The value is what it seems to be, or text that spells it. */
        PLAIN,
        /** Bytes, in base64 if they come as text. */
        BYTES,
        /** Bytes that come as text with one character for each. */
        LATIN1_BYTES,
        /** A number, or the bytes of its unscaled value in two's complement. */
        DECIMAL,
        /** An object of {@code scale} and unscaled {@code value}. */
        VARIABLE_DECIMAL,
        /** Days since 1970, or text. */
        DATE,
        /** Units since midnight, which may be negative or more than a day, or text. */
        TIME,
        /** Units since 1970, or text, on a clock without a zone. */
        TIMESTAMP,
        /** Units since 1970 in UTC, or text. */
        INSTANT,
        ARRAY,
        MAP,
        STRUCT
    }

    /** A field of a struct. */
    public record Member(String name, Shape shape) {}

    public static final Shape ANY = scalar(Kind.ANY, null);
    public static final Shape BOOLEAN = plain(DataType.BOOLEAN);
    public static final Shape INT8 = plain(DataType.TINYINT);
    public static final Shape INT16 = plain(DataType.SMALLINT);
    public static final Shape INT32 = plain(DataType.INT);
    public static final Shape INT64 = plain(DataType.BIGINT);
    public static final Shape FLOAT32 = plain(DataType.FLOAT);
    public static final Shape FLOAT64 = plain(DataType.DOUBLE);
    public static final Shape STRING = plain(DataType.STRING);
    public static final Shape BYTES = scalar(Kind.BYTES, DataType.BYTES);
    public static final Shape LATIN1_BYTES = scalar(Kind.LATIN1_BYTES, DataType.BYTES);
    public static final Shape DATE = scalar(Kind.DATE, DataType.DATE);
    public static final Shape VARIABLE_DECIMAL = scalar(Kind.VARIABLE_DECIMAL, DataType.STRING);

    /** Any value, to be stored as JSON text. It ends the recursion of a type that contains itself. */
    public static final Shape JSON_TEXT = plain(DataType.STRING);

    private static final int MAX_PRECISION = 38;

    private final Kind kind;
    private final @Nullable DataType type;
    private final int scale;
    private final String name;
    private final List<Member> members;
    private final Map<String, Shape> byName = new HashMap<>();

    private Shape(Kind kind, @Nullable DataType type, int scale, String name, List<Member> members) {
        this.kind = kind;
        this.type = type;
        this.scale = scale;
        this.name = name;
        this.members = List.copyOf(members);
        members.forEach(member -> byName.put(member.name(), member.shape()));
    }

    /** Values that need no interpretation beyond their table type. */
    public static Shape plain(DataType type) {
        return scalar(Kind.PLAIN, type);
    }

    /** A decimal; {@code precision} is 0 if the source gives none. One that DECIMAL cannot hold is kept as text. */
    public static Shape decimal(int precision, int scale) {
        int digits = precision <= 0 ? MAX_PRECISION : precision;
        boolean fits = digits <= MAX_PRECISION && scale >= 0 && scale <= digits;
        return new Shape(Kind.DECIMAL, fits ? DataType.decimal(digits, scale) : DataType.STRING, scale, "", List.of());
    }

    /** A time of day. TIME holds milliseconds, so a finer one is kept as text. */
    public static Shape time(TimeUnit unit) {
        int digits = digits(unit);
        return new Shape(Kind.TIME, digits <= 3 ? DataType.time(digits) : DataType.STRING, digits, "", List.of());
    }

    public static Shape timestamp(TimeUnit unit) {
        return new Shape(Kind.TIMESTAMP, DataType.timestamp(digits(unit)), digits(unit), "", List.of());
    }

    public static Shape instant(TimeUnit unit) {
        return new Shape(Kind.INSTANT, DataType.timestampLtz(digits(unit)), digits(unit), "", List.of());
    }

    public static Shape array(Shape element) {
        return new Shape(Kind.ARRAY, null, 0, "", List.of(new Member("element", element)));
    }

    public static Shape map(Shape key, Shape value) {
        return new Shape(Kind.MAP, null, 0, "", List.of(new Member("key", key), new Member("value", value)));
    }

    public static Shape struct(@Nullable String name, List<Member> members) {
        return new Shape(Kind.STRUCT, null, 0, Objects.requireNonNullElse(name, ""), members);
    }

    /** The digits that a unit has after the second. */
    public static int digits(TimeUnit unit) {
        return switch (unit) {
            case SECONDS -> 0;
            case MILLISECONDS -> 3;
            case MICROSECONDS -> 6;
            case NANOSECONDS -> 9;
            default -> throw new IllegalArgumentException("A time is counted in seconds or less, not " + unit + ".");
        };
    }

    private static Shape scalar(Kind kind, @Nullable DataType type) {
        return new Shape(kind, type, 0, "", List.of());
    }

    public Kind kind() {
        return kind;
    }

    /** Whether the source gives a type. */
    public boolean isKnown() {
        return kind != Kind.ANY;
    }

    /** The table type of a scalar; null for ANY and for nested shapes. */
    public @Nullable DataType type() {
        return type;
    }

    /** The digits after the point of a decimal, or after the second of a time. */
    public int scale() {
        return scale;
    }

    /** The name of a struct; empty if it has none. */
    public String name() {
        return name;
    }

    public List<Member> members() {
        return members;
    }

    /** The shape of a struct's member or of a map's values; otherwise ANY. */
    public Shape member(String memberName) {
        return kind == Kind.STRUCT ? byName.getOrDefault(memberName, ANY) : mapped();
    }

    /** The shape of an array's elements; otherwise ANY. */
    public Shape element() {
        return kind == Kind.ARRAY ? members.get(0).shape() : ANY;
    }

    /** The shape of a map's values; otherwise ANY. */
    public Shape mapped() {
        return kind == Kind.MAP ? members.get(1).shape() : ANY;
    }

    /** The shape of a map's keys; otherwise ANY. */
    public Shape key() {
        return kind == Kind.MAP ? members.get(0).shape() : ANY;
    }
}
