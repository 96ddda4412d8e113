package io.weir.store.api;

import java.util.Map;

/**
 * How far a source has been applied to a table. It is committed with the rows, in the same snapshot.
 *
 * @param source a name that the writer chose, such as a connector's
 * @param generation rises when the offsets are reset, which fences off writers that began before
 * @param offsets by partition name; a partition that never fed the table is absent
 */
public record Progress(String source, long generation, Map<String, Offset> offsets) {
    public Progress {
        offsets = Map.copyOf(offsets);
    }
}
