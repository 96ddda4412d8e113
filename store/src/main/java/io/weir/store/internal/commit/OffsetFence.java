package io.weir.store.internal.commit;

import io.weir.store.api.Offset;
import io.weir.store.api.Progress;
import io.weir.store.api.WeirException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Lets a writer move an offset only from the value that it read or wrote last. One thread only. */
final class OffsetFence {
    private final String table;
    private @Nullable Progress expected;

    OffsetFence(String table, @Nullable Progress from) {
        this.table = table;
        this.expected = from;
    }

    /** Whether there is anything to record. An offset may move either way. */
    boolean moves(Map<String, Offset> reached) {
        return reached.entrySet().stream().anyMatch(entry -> !entry.getValue().equals(expected().offsets().get(entry.getKey())));
    }

    /** Why these offsets may not follow the ledger's, if so. */
    Optional<String> check(Ledger ledger, Map<String, Offset> reached) {
        if (expected == null) {
            return Optional.empty();
        }
        Progress stored = ledger.progress(expected.source());
        if (stored.generation() != expected.generation()) {
            return Optional.of("the offsets of %s were reset".formatted(stored.source()));
        }
        for (String partition : reached.keySet()) {
            Offset found = stored.offsets().get(partition);
            Offset wanted = expected.offsets().get(partition);
            if (!Objects.equals(found, wanted)) {
                return Optional.of("another writer moved the offset of %s from %s to %s"
                        .formatted(partition, show(wanted), show(found)));
            }
        }
        return Optional.empty();
    }

    Ledger record(Ledger ledger, Map<String, Offset> reached) {
        return reached.isEmpty() ? ledger : ledger.withOffsets(expected(), reached);
    }

    /** After a commit has landed. */
    void advance(Map<String, Offset> reached) {
        if (expected != null) {
            Map<String, Offset> offsets = new HashMap<>(expected.offsets());
            offsets.putAll(reached);
            expected = new Progress(expected.source(), expected.generation(), offsets);
        }
    }

    private Progress expected() {
        if (expected == null) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot commit offsets to %s: the writer has no source. Open it with the table's progress."
                            .formatted(table));
        }
        return expected;
    }

    private static String show(@Nullable Offset offset) {
        return offset == null ? "none" : Long.toString(offset.next());
    }
}
