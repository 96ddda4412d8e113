package io.weir.store.api;

import java.time.Duration;
import java.util.Map;

/** What a writer knows as of its last commit, or else its opening. */
public interface WriterStatus {
    /**
     * For each partition of this writer's source that has rows in the inbox, an offset below which it has none; -1 if
     * none is known. Staged rows are durable, but readers do not see them yet.
     */
    Map<String, Long> stagedFrom();

    /** The batches in the table's inbox. */
    int inboxDepth();

    /** Those of them that come from partitions which this writer holds. Stop writing while there are many. */
    int ownInboxDepth();

    /** Whether the table has a newer schema. A sharing writer then stages all its rows, so open another. */
    boolean isOutdated();

    /** The shortest time between commits at which the table's active writers seldom collide. */
    Duration shortestInterval();

    /** The most sorted runs in any bucket. */
    int sortedRuns();

    /** The heap that this writer's uncommitted rows take now. */
    long bufferedBytes();

    /** The rows that it has dropped as repeats of a first-row key. */
    long duplicates();

    /** How often it found a file's key index in the cache folder. */
    long indexHits();

    /** How often it had to build one from the table. */
    long indexMisses();
}
