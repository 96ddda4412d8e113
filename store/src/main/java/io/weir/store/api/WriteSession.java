package io.weir.store.api;

/**
 * Writers that share one memory budget. When it is spent, the largest buffer goes to disk; nothing becomes visible
 * before its commit. A session and all its writers belong to one thread.
 */
public interface WriteSession extends AutoCloseable {
    /** Opens a writer that commits no offsets. */
    TableWriter writer(Table table);

    /**
     * Opens a writer for the input that follows {@code from}, as read from {@link Table#progress}. Its commits are
     * rejected once anyone else has moved an offset that they move.
     */
    TableWriter writer(Table table, Progress from);

    /**
     * Like {@link #writer(Table, Progress)}, for one of several tasks. Call {@link TableWriter#commit} regularly even
     * without input, since that applies what others have staged; it makes no snapshot if there is nothing to do. When the
     * task gains a partition, read the progress again and open a new writer.
     */
    TableWriter writer(Table table, Progress from, Sharing sharing);

    /** Whether uncommitted rows have outgrown the budget, so that now is a good time to commit. */
    boolean isFull();

    /** Closes the writers that are still open. */
    @Override
    void close();
}
