package io.weir.cli.internal.command;

import java.util.function.Supplier;
import picocli.CommandLine.ExitCode;

/** Ends a command with a message and an exit status. */
final class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    private CommandException(int status, String message) {
        super(message);
        this.status = status;
    }

    static CommandException failure(String message) {
        return new CommandException(ExitCode.SOFTWARE, message);
    }

    static CommandException usage(String message) {
        return new CommandException(ExitCode.USAGE, message);
    }

    /** Reads an argument, and reports an {@link IllegalArgumentException} as wrong usage of it. */
    static <T> T parsing(String argument, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (IllegalArgumentException e) {
            throw usage("Invalid %s: %s".formatted(argument, e.getMessage()));
        }
    }

    int status() {
        return status;
    }
}
