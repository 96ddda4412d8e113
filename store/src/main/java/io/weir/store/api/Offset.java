package io.weir.store.api;

/**
 * A position in one partition of a source.
 *
 * @param next the first offset that is not in the table
 * @param timestamp the greatest record timestamp below it, or -1; shows up a partition that was recreated
 */
public record Offset(long next, long timestamp) {}
