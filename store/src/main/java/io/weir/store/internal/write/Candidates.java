package io.weir.store.internal.write;

import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.TableSchema;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The files that a writer may compact unasked. All tasks add to the same buckets of an append table, and would all join
 * the same small files, so each leaves the others' recent files to them.
 */
final class Candidates {
    private static final long ABANDONED_MILLIS = Duration.ofMinutes(10).toMillis();

    private final boolean isKeyed;
    private final Clock clock;
    private final long openedMillis;
    private final Map<String, Long> ownRecent = new HashMap<>();

    Candidates(TableSchema schema, Clock clock) {
        this.isKeyed = schema.keyed();
        this.clock = clock;
        this.openedMillis = clock.millis();
    }

    /** Notes an edit that this writer has committed. */
    void note(Edit edit) {
        if (!isKeyed) {
            edit.added()
                    .forEach(entry -> ownRecent.put(
                            entry.file().name(), entry.file().origin().createdMillis()));
            ownRecent.values().removeIf(created -> created <= clock.millis() - ABANDONED_MILLIS);
        }
    }

    List<DataFile> among(List<DataFile> files) {
        long limit = Math.max(openedMillis, clock.millis() - ABANDONED_MILLIS);
        return isKeyed
                ? files
                : files.stream()
                        .filter(file -> file.origin().createdMillis() <= limit || ownRecent.containsKey(file.name()))
                        .toList();
    }
}
