package io.weir.schema.internal.column;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Tape;
import io.weir.store.data.DataType;

/** The errors for values that a type cannot hold. */
final class Misfits {
    private Misfits() {}

    static BadRecordException wrongKind(Tape tape, int node, String expected) {
        return new BadRecordException("Expected %s, but found %s."
                .formatted(expected, tape.token(node).description()));
    }

    static BadRecordException inexact(DataType type) {
        return new BadRecordException(
                "%s cannot hold this value exactly. The column needs a wider type.".formatted(type.withNullable(true)));
    }
}
