package io.weir.cli.internal.command;

/** An argument of the form {@code name=value}. The value may hold further equals signs. */
record Assignment(String name, String value) {
    static Assignment parse(String text) {
        int equals = text.indexOf('=');
        if (equals <= 0) {
            throw new IllegalArgumentException("Expected name=value, not '%s'.".formatted(text));
        }
        return new Assignment(text.substring(0, equals).strip(), text.substring(equals + 1));
    }
}
