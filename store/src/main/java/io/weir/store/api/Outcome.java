package io.weir.store.api;

/** How a commit ended. */
public sealed interface Outcome {
    /** Rows and offsets are durable and visible. */
    record Committed(Snapshot snapshot) implements Outcome {}

    /**
     * Another writer got in the way. Close this writer, read the table's {@link Progress} again, which alone says what
     * the table holds, and continue from there.
     */
    record Rejected(String why) implements Outcome {}

    /** Storage failed, and the commit may or may not have happened. Repeat the same call, or close the writer. */
    record Unknown(WeirException cause) implements Outcome {}
}
