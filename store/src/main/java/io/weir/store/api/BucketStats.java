package io.weir.store.api;

/** The live files of one bucket. */
public interface BucketStats {
    /** The partition's folder, such as {@code day=2026-03-01}; empty in an unpartitioned table. */
    String partition();

    int bucket();

    /** How many sorted runs a read has to merge; 0 in an append table. */
    int sortedRuns();

    int files();

    long storedRows();

    long bytes();
}
