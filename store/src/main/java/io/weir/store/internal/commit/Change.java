package io.weir.store.internal.commit;

import io.weir.store.api.Offset;
import io.weir.store.api.Snapshot;
import io.weir.store.api.WeirException;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.Version;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one snapshot is to do. An OVERWRITE drops every file and all that is staged, whichever those are when it lands.
 *
 * @param basis the version on which rows were deduplicated and given buckets as they came; null for the head
 */
public record Change(
        Snapshot.Kind kind, @Nullable Version basis, Edit edit, Shuffle shuffle, Map<String, Offset> reached) {
    public Change {
        reached = Map.copyOf(reached);
    }

    /** New rows, in files that the edit only adds. */
    public static Change append(@Nullable Version basis, Edit edit, Shuffle shuffle, Map<String, Offset> reached) {
        if (!edit.removed().isEmpty()) {
            throw new WeirException(WeirException.Kind.INTERNAL, "An append removes files.");
        }
        return new Change(Snapshot.Kind.APPEND, basis, edit, shuffle, reached);
    }

    public static Change truncate(Map<String, Offset> reached) {
        return new Change(Snapshot.Kind.OVERWRITE, null, Edit.EMPTY, Shuffle.NONE, reached);
    }

    static Change compact(Edit edit) {
        return new Change(Snapshot.Kind.COMPACT, null, edit, Shuffle.NONE, Map.of());
    }

    public boolean truncates() {
        return kind == Snapshot.Kind.OVERWRITE;
    }

    boolean isEmpty() {
        return !truncates() && edit.isEmpty() && shuffle.isEmpty();
    }

    /** The buckets that it adds to, some more than once. */
    Stream<BucketId> touched() {
        return Stream.concat(
                Stream.concat(edit.added().stream(), edit.changelog().stream()).map(Edit.Entry::bucket),
                edit.hashIndexes().keySet().stream());
    }
}
