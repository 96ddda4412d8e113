package io.weir.store.api;

import org.jspecify.annotations.Nullable;

/** Any failure of the store. The message names the action, the cause and the remedy. */
public final class WeirException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** What the caller should do next. */
    public enum Kind {
        /** The request is wrong: change it. */
        INVALID,
        /** Storage failed: the same request may succeed later. */
        UNAVAILABLE,
        /** A stored file is damaged or missing: a person has to look. */
        CORRUPT,
        /** The table or the request needs something that Weir does not have. */
        UNSUPPORTED,
        /** A defect in Weir. */
        INTERNAL
    }

    private final Kind kind;

    public WeirException(Kind kind, String message) {
        this(kind, message, null);
    }

    public WeirException(Kind kind, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
