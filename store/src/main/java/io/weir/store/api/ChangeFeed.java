package io.weir.store.api;

import java.util.Optional;

/**
 * Follows one {@link Lane} of a table, snapshot by snapshot. Applying what it returns, in order, keeps a copy equal to
 * the table. It holds nothing open, and nothing back from expiry: {@link Consumers} do that. One thread only.
 */
public interface ChangeFeed {
    /**
     * Opens the next snapshot, or what is left of the one in which the feed starts. Empty if there is none for now,
     * which costs one probe, and every ten seconds a second. A call that fails may be repeated.
     *
     * @throws WeirException INVALID if the position has expired or was rolled back
     */
    Optional<ChangeSet> next();
}
