package io.weir.store.internal.commit;

import io.weir.store.api.Offset;
import io.weir.store.api.Snapshot;
import io.weir.store.internal.meta.Edit;
import java.util.Map;

/** What one snapshot is to do. An OVERWRITE drops every file, whichever those are when it lands. */
record Change(Snapshot.Kind kind, Edit edit, Map<String, Offset> reached) {
    Change {
        reached = Map.copyOf(reached);
    }

    boolean truncates() {
        return kind == Snapshot.Kind.OVERWRITE;
    }
}
