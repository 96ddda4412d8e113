package io.weir.store.internal.file;

import io.weir.store.internal.key.BinaryRow;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A data or changelog file, as a manifest describes it.
 *
 * @param rows includes retractions
 * @param retractions rows of kind -U or -D; null if an old writer did not count them
 * @param extras what only other writers set, kept so that a DELETE can repeat its ADD
 */
public record DataFile(
        String name,
        long size,
        long rows,
        @Nullable Long retractions,
        long schemaId,
        int level,
        KeyRange keys,
        Sequences sequences,
        ValueStats values,
        Origin origin,
        Extras extras) {

    /** The first and last key, and bounds for each key column. */
    public record KeyRange(BinaryRow first, BinaryRow last, Stats stats) {
        /** For files of append tables. */
        public static final KeyRange NONE = new KeyRange(BinaryRow.EMPTY, BinaryRow.EMPTY, Stats.EMPTY);
    }

    /** The lowest and highest sequence number. */
    public record Sequences(long min, long max) {}

    /** Bounds for the named columns, or for all if {@code columns} is null. */
    public record ValueStats(Stats stats, @Nullable List<String> columns) {
        public static final ValueStats NONE = new ValueStats(Stats.EMPTY, List.of());
    }

    /** When the file was written, and whether by a compaction rather than a flush. */
    public record Origin(long createdMillis, boolean compacted) {}

    /** Sidecar files, an embedded file index, and a path outside the table. */
    public record Extras(
            List<String> files,
            @Nullable ByteBuffer embeddedIndex,
            @Nullable String externalPath) {
        public static final Extras NONE = new Extras(List.of(), null, null);
    }

    public boolean mayRetract() {
        return retractions == null || retractions > 0;
    }

    public DataFile atLevel(int newLevel) {
        return new DataFile(name, size, rows, retractions, schemaId, newLevel, keys, sequences, values, origin, extras);
    }

    public DataFile renamed(String newName) {
        return new DataFile(newName, size, rows, retractions, schemaId, level, keys, sequences, values, origin, extras);
    }
}
