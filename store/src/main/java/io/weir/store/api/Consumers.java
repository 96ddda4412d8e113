package io.weir.store.api;

import java.util.Optional;
import java.util.SortedMap;

/**
 * Readers' positions, stored with the table as Paimon's consumers. What a consumer has yet to read does not expire, unless
 * it goes unsaved for {@code consumer.expiration-time}. Thread-safe; a power loss may undo a move.
 *
 * <p>An id is at most 200 letters, digits, {@code _}, {@code -}, {@code .} and {@code %}.
 */
public interface Consumers {
    Optional<Position> find(String id);

    /** By id. */
    SortedMap<String, Position> list();

    /** Creates, moves or refreshes a consumer. A Paimon job can carry on from it. */
    void save(String id, Position position);

    /**
     * Like {@link #save}, but keeps the snapshot that was read last as well, which the difference of an overwrite needs.
     * Weir's expiry knows that by itself; Paimon's does not.
     */
    void pin(String id, Position position);

    /** Removes a consumer. A missing one is no error. */
    void drop(String id);
}
