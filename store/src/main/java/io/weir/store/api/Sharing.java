package io.weir.store.api;

import java.time.Duration;
import java.util.function.Predicate;

/**
 * Lets the writers of several tasks feed one table, however the source's partitions line up with its buckets.
 *
 * <p>A table's keys fall into slots, and each slot belongs to whoever holds one partition of a source. A writer applies
 * the rows of its own slots. The others it stages in the table's inbox, in the same commit as its offsets, for their
 * owners to apply. Ownership only avoids wasted work: no row is lost or doubled when writers disagree about it.
 *
 * @param holds whether this writer's task holds the named partition now; called on the writer's thread
 * @param patience how long staged rows may wait for a slot's owner before this writer takes the slot over
 */
public record Sharing(Predicate<String> holds, Duration patience) {}
