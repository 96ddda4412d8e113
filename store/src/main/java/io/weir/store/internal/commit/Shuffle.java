package io.weir.store.internal.commit;

import io.weir.store.internal.meta.Owner;
import io.weir.store.internal.meta.Staged;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a commit does to the inbox and to the slots' owners.
 *
 * @param slots the slot count that its rows were routed by
 * @param applied by inbox file, the sections whose rows are in the commit
 */
public record Shuffle(
        int slots, @Nullable Staged staged, Map<String, Set<Integer>> applied, Map<Integer, Claim> claims) {
    /** For a commit that routes nothing. */
    public static final Shuffle NONE = new Shuffle(0, null, Map.of(), Map.of());

    /** A change of owner, which lapses if the slot has changed hands meanwhile. */
    public record Claim(@Nullable Owner before, Owner after) {}

    boolean isEmpty() {
        return staged == null && applied.isEmpty() && claims.isEmpty();
    }
}
