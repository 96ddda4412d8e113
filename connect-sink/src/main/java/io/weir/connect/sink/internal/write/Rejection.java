package io.weir.connect.sink.internal.write;

/** Another writer got in the way of a commit. The pipeline must be closed, and its records read again. */
public final class Rejection extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String table;

    Rejection(String table, String why) {
        super(why);
        this.table = table;
    }

    public String table() {
        return table;
    }
}
