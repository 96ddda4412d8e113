package io.weir.store.internal.write;

/** What one writer has counted. One thread only. */
final class Counters {
    long duplicates;
}
