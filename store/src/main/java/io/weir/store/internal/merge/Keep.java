package io.weir.store.internal.merge;

/** Which of a key's records survive a merge. */
public enum Keep {
    /** All of them, oldest first. */
    ALL,
    NEWEST,
    OLDEST
}
