package io.weir.schema.internal.event;

import org.jspecify.annotations.Nullable;

/** A record's schema cannot be fetched just now. The record is not at fault: read it again later. */
public final class SchemaUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public SchemaUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
