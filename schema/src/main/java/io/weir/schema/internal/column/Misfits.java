package io.weir.schema.internal.column;

import static io.weir.schema.internal.value.Shape.Kind.ARRAY;
import static io.weir.schema.internal.value.Shape.Kind.BYTES;
import static io.weir.schema.internal.value.Shape.Kind.DATE;
import static io.weir.schema.internal.value.Shape.Kind.INSTANT;
import static io.weir.schema.internal.value.Shape.Kind.LATIN1_BYTES;
import static io.weir.schema.internal.value.Shape.Kind.MAP;
import static io.weir.schema.internal.value.Shape.Kind.PLAIN;
import static io.weir.schema.internal.value.Shape.Kind.STRUCT;
import static io.weir.schema.internal.value.Shape.Kind.TIME;
import static io.weir.schema.internal.value.Shape.Kind.TIMESTAMP;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.store.data.DataType;
import java.util.EnumSet;
import java.util.Set;

/** The errors for values that a type cannot hold. */
final class Misfits {
    private static final Set<Shape.Kind> BINARY = EnumSet.of(BYTES, LATIN1_BYTES);
    private static final Set<Shape.Kind> POINTS_IN_TIME = EnumSet.of(PLAIN, DATE, TIMESTAMP, INSTANT);

    private Misfits() {}

    static BadRecordException wrongKind(Tape tape, int node, String expected) {
        return new BadRecordException("Expected %s, but found %s."
                .formatted(expected, tape.token(node).description()));
    }

    /** A format may spell bytes as text and a date as a number. Neither may be taken for what it merely looks like. */
    static boolean isConvertible(Shape shape, DataType type) {
        Shape.Kind from = shape.kind();

        return switch (type.kind()) {
            case CHAR, VARCHAR -> true;
            case BINARY, VARBINARY -> BINARY.contains(from);
            case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL -> !BINARY.contains(from);
            case BOOLEAN -> from == PLAIN;
            case TIME -> from == PLAIN || from == TIME;
            case DATE, TIMESTAMP, TIMESTAMP_LTZ -> POINTS_IN_TIME.contains(from);
            case ARRAY -> from == PLAIN || from == ARRAY;
            case MAP -> from == PLAIN || from == STRUCT || from == MAP;
            case ROW -> from == PLAIN || from == STRUCT || shape.key().equals(Shape.STRING);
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
