package io.weir.cli.internal.load;

/** Input that cannot be loaded. The message names the place and the cause. */
public final class LoadException extends RuntimeException {
    private static final long serialVersionUID = 1;

    LoadException(String place, String cause) {
        super(place + ": " + cause);
    }
}
