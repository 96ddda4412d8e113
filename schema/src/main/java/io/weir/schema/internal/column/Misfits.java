package io.weir.schema.internal.column;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.store.data.DataType;

/** The errors for values that a type cannot hold. */
final class Misfits {
    private Misfits() {}

    static BadRecordException wrongKind(Tape tape, int node, String expected) {
        return new BadRecordException("Expected %s, but found %s."
                .formatted(expected, tape.token(node).description()));
    }

    /** A format may spell bytes as text and a date as a number. Neither may be taken for what it merely looks like. */
    static boolean isConvertible(Shape shape, DataType type) {
        Shape.Kind from = shape.kind();
        boolean isBytes = from == Shape.Kind.BYTES || from == Shape.Kind.LATIN1_BYTES;
        return switch (type.kind()) {
            case CHAR, VARCHAR -> true;
            case BINARY, VARBINARY -> isBytes;
            case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL -> !isBytes;
            case BOOLEAN -> from == Shape.Kind.PLAIN;
            case TIME -> from == Shape.Kind.PLAIN || from == Shape.Kind.TIME;
            case DATE, TIMESTAMP, TIMESTAMP_LTZ ->
                switch (from) {
                    case PLAIN, DATE, TIMESTAMP, INSTANT -> true;
                    default -> false;
                };
            case ARRAY -> from == Shape.Kind.ARRAY || from == Shape.Kind.PLAIN;
            case MAP, ROW -> from == Shape.Kind.MAP || from == Shape.Kind.STRUCT || from == Shape.Kind.PLAIN;
        };
    }

    static BadRecordException inconvertible(DataType type) {
        return new BadRecordException("The field's type in the record's schema cannot be stored as %s."
                .formatted(type.isNested() ? type.kind() : type.withNullable(true)));
    }

    static BadRecordException inexact(DataType type) {
        return new BadRecordException(
                "%s cannot hold this value exactly. The column needs a wider type.".formatted(type.withNullable(true)));
    }
}
