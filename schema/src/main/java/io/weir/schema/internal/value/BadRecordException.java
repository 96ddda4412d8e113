package io.weir.schema.internal.value;

/** A record that cannot be stored as it is. Names the field and the cause, and never quotes a value. */
public final class BadRecordException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int LONGEST_NAME = 100;

    private final String field;
    private final String reason;

    /** A fault of the whole record, or of a field that a caller names with {@link #within}. */
    public BadRecordException(String reason) {
        this("", reason);
    }

    public BadRecordException(String field, String reason) {
        // The fault is in the data, so a stack trace would cost time and explain nothing.
        super(field.isEmpty() ? reason : "Field '" + field + "': " + reason, null, false, false);
        this.field = field;
        this.reason = reason;
    }

    /** The dotted path of the field; empty if the record as a whole is at fault. */
    public String field() {
        return field;
    }

    public String reason() {
        return reason;
    }

    /** The same fault, as seen from the row that has the member {@code name}. */
    public BadRecordException within(String name) {
        return new BadRecordException(field.isEmpty() ? printable(name) : printable(name) + "." + field, reason);
    }

    /** A name from a record, made safe for one line of a log. */
    public static String printable(String name) {
        String shown = name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + "..." : name;
        return shown.replaceAll("\\p{Cntrl}", "?");
    }
}
