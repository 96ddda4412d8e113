package io.weir.schema.internal.registry;

import org.apache.kafka.connect.errors.RetriableException;

/**
 * The registry gave no verdict, so this says nothing about the record in hand: hold it and ask again. The message is
 * free of secrets.
 */
public final class RegistryUnavailableException extends RetriableException {
    private static final long serialVersionUID = 1;

    private final boolean accessDenied;

    RegistryUnavailableException(String message, boolean accessDenied) {
        super(message);
        this.accessDenied = accessDenied;
    }

    /** Whether credentials or permissions were refused, which waiting seldom cures. */
    public boolean accessDenied() {
        return accessDenied;
    }
}
