package io.weir.store.api;

/** A part of a planned read. Valid for the table that planned it, until its snapshot expires. */
public interface Split {
    /** An upper bound on the rows that it returns. */
    long storedRows();
}
