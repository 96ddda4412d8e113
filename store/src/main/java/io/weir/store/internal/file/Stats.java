package io.weir.store.internal.file;

import io.weir.store.internal.key.BinaryRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds and null counts for some columns. A null bound or count is unknown.
 */
public record Stats(BinaryRow min, BinaryRow max, List<@Nullable Long> nullCounts) {
    public static final Stats EMPTY = new Stats(BinaryRow.EMPTY, BinaryRow.EMPTY, List.of());
}
