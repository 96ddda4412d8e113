package io.weir.schema.internal.event;

/** What happened to a row at its source. */
public enum Operation {
    INSERT,
    UPDATE,
    DELETE
}
