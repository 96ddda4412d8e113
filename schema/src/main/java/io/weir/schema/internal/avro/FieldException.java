package io.weir.schema.internal.avro;

import org.apache.kafka.connect.errors.DataException;

/** Something is wrong with one field. Its path is put together on the way out, so good records pay nothing for it. */
final class FieldException extends DataException {
    private static final long serialVersionUID = 1;

    private final String path;
    private final String reason;

    private FieldException(String path, String reason) {
        super("field %s: %s".formatted(path, reason));
        this.path = path;
        this.reason = reason;
    }

    static FieldException within(String field, DataException failure) {
        return failure instanceof FieldException inner
                ? new FieldException(field + "." + inner.path, inner.reason)
                : new FieldException(field, String.valueOf(failure.getMessage()));
    }
}
