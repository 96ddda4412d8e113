package io.weir.store.api;

import java.util.Map;
import java.util.Optional;

/** Upkeep on demand. Writers do the routine part by themselves. */
public interface Maintenance {
    /** Merges each bucket into one sorted run, or an append table's small files into large ones. Empty if there was nothing to do. */
    Optional<Outcome> compactFully();

    /** Removes the snapshots that the table's options no longer retain, with their files, and returns how many. */
    int expireSnapshots();

    /**
     * Replaces all of a source's offsets with these, and raises its generation, so that the commits of its open writers
     * are rejected. No row changes. Unless the outcome is Committed, call it again.
     */
    Outcome resetProgress(String source, Map<String, Offset> offsets);
}
