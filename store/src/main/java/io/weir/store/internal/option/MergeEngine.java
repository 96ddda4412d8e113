package io.weir.store.internal.option;

/** Which of a key's rows a table keeps. */
public enum MergeEngine {
    DEDUPLICATE,
    FIRST_ROW
}
