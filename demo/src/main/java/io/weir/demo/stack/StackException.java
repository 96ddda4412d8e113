package io.weir.demo.stack;

/** A server did not do what was asked of it. The message is written for the person who runs the demo or test. */
public final class StackException extends RuntimeException {
    private static final long serialVersionUID = 1;

    StackException(String message) {
        super(message);
    }

    StackException(String message, Throwable cause) {
        super(message + ": " + cause, cause);
    }

    static StackException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new StackException("Interrupted", cause);
    }
}
