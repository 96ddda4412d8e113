package io.weir.store.internal.write;

import io.weir.store.api.Progress;
import io.weir.store.api.WriterStatus;
import io.weir.store.internal.commit.Slots;
import io.weir.store.internal.meta.Staged;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A writer's state at one moment. */
record Status(
        Inbox inbox, boolean isOutdated, Duration shortestInterval, int sortedRuns, long bufferedBytes, Counts counts)
        implements WriterStatus {
    record Inbox(Map<String, Long> stagedFrom, int depth, int ownDepth) {
        static Inbox of(Slots slots, @Nullable Progress progress, int ownDepth) {
            Map<String, Long> stagedFrom = new TreeMap<>();
            for (Staged staged : slots.inbox()) {
                if (progress != null && progress.source().equals(staged.source())) {
                    staged.from().forEach((partition, offset) -> stagedFrom.merge(partition, offset, Math::min));
                }
            }
            return new Inbox(
                    Collections.unmodifiableMap(stagedFrom), slots.inbox().size(), ownDepth);
        }
    }

    record Counts(long duplicates, long indexHits, long indexMisses) {}

    @Override
    public Map<String, Long> stagedFrom() {
        return inbox.stagedFrom;
    }

    @Override
    public int inboxDepth() {
        return inbox.depth;
    }

    @Override
    public int ownInboxDepth() {
        return inbox.ownDepth;
    }

    @Override
    public long duplicates() {
        return counts.duplicates;
    }

    @Override
    public long indexHits() {
        return counts.indexHits;
    }

    @Override
    public long indexMisses() {
        return counts.indexMisses;
    }
}
