package io.weir.store.api;

import java.time.Instant;

/** Names a snapshot. */
public sealed interface At {
    At LATEST = new Latest();

    /** The newest snapshot. */
    record Latest() implements At {}

    /** The snapshot with this id. */
    record SnapshotId(long id) implements At {}

    /** The snapshot that a tag keeps. */
    record Tag(String name) implements At {}

    /** The oldest snapshot that has not expired. */
    record Earliest() implements At {}

    /** The last snapshot committed at or before this time. */
    record Time(Instant time) implements At {}
}
