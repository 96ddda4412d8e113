package io.weir.store.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.weir.store.api.WeirException;
import org.junit.jupiter.api.function.Executable;

/** Asserts on the store's errors. */
public final class Refusals {
    private Refusals() {}

    public static WeirException assertRefused(WeirException.Kind kind, String inMessage, Executable action) {
        WeirException failure = assertThrows(WeirException.class, action);
        assertThat(failure).hasMessageContaining(inMessage);
        assertThat(failure.kind()).isEqualTo(kind);
        return failure;
    }
}
