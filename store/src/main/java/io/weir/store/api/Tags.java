package io.weir.store.api;

import java.util.SortedMap;

/** Names for snapshots. A tag keeps its snapshot's rows readable after expiry, but not its changelog. Thread-safe. */
public interface Tags {
    /**
     * Tags a snapshot, durably, and returns it.
     *
     * @param name at most 128 letters, digits, {@code _}, {@code -} and {@code .}
     * @throws WeirException INVALID if the name is taken or there is no such snapshot
     */
    Snapshot create(String name, At at);

    /**
     * Removes a tag, and the files that only it kept.
     *
     * @throws WeirException INVALID if there is none
     */
    void drop(String name);

    /** By name. */
    SortedMap<String, Snapshot> list();
}
