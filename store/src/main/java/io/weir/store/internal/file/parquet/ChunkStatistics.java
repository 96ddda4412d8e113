package io.weir.store.internal.file.parquet;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Collects what lets other engines skip a chunk or its pages.
 *
 * <p>Bounds are left out where readers disagree on the order: for INT96, and as soon as there is a NaN.
 */
final class ChunkStatistics {
    private static final int MAX_BOUND_BYTES = 128;
    private static final ByteBuffer NO_BOUND = ByteBuffer.allocate(0);

    private final Leaf leaf;
    private final ColumnIndex index =
            new ColumnIndex(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), BoundaryOrder.UNORDERED);
    private @Nullable Range all;
    private @Nullable Range previous;
    private boolean ascending = true;
    private boolean descending = true;
    private boolean hasBounds;
    private long nulls;

    ChunkStatistics(Leaf leaf) {
        this.leaf = leaf;
        this.hasBounds = leaf.storedType() != Type.INT96;
    }

    /** {@code values} is null if the page has only nulls. */
    void addPage(@Nullable Range values, int pageNulls) {
        nulls += pageNulls;
        Range range = values == null ? null : values.cut(MAX_BOUND_BYTES).coveringBothZeros();
        hasBounds &= range == null || range.isUsable(MAX_BOUND_BYTES);
        if (!hasBounds) {
            return;
        }
        index.addToNull_pages(range == null);
        index.addToNull_counts(pageNulls);
        index.addToMin_values(range == null ? NO_BOUND : range.storedMin(leaf));
        index.addToMax_values(range == null ? NO_BOUND : range.storedMax(leaf));
        if (range != null) {
            ascending &= previous == null || range.follows(previous);
            descending &= previous == null || previous.follows(range);
            previous = range;
            all = range.union(all);
        }
    }

    Statistics statistics() {
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (hasBounds && all != null) {
            statistics.setMin_value(all.storedMin(leaf)).setMax_value(all.storedMax(leaf));
        }
        return statistics;
    }

    @Nullable
    ColumnIndex index() {
        if (ascending || descending) {
            index.setBoundary_order(ascending ? BoundaryOrder.ASCENDING : BoundaryOrder.DESCENDING);
        }
        return hasBounds ? index : null;
    }
}
