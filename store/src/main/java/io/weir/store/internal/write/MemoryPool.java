package io.weir.store.internal.write;

import io.weir.store.internal.option.CompactionOptions;
import io.weir.store.internal.option.Options;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One memory budget for the buffers of many buckets. One thread only. */
sealed class MemoryPool {
    private final long budget;
    private final Map<Member, Long> usage = new LinkedHashMap<>();
    private final Set<Member> released = new HashSet<>();
    private long used;

    /** A holder of uncommitted rows. */
    interface Member {
        /** The heap that it holds now. */
        long bytes();

        /** Moves its rows to disk. If that fails, it either keeps them or refuses ever to be flushed. */
        void release();
    }

    MemoryPool(long budget) {
        this.budget = budget;
    }

    /** The part of the budget that one writer of a table with these options may use. */
    MemoryPool partFor(Options options) {
        long size = options.isSet(CompactionOptions.WRITE_BUFFER_SIZE)
                ? Math.min(budget, options.get(CompactionOptions.WRITE_BUFFER_SIZE))
                : budget;
        long spillable = options.get(CompactionOptions.WRITE_BUFFER_SPILLABLE)
                ? options.get(CompactionOptions.WRITE_BUFFER_DISK_SIZE)
                : 0;
        return size == budget ? this : new Part(this, size, spillable);
    }

    /** Notes that a member has grown, and releases the largest ones if the budget is spent. */
    void account(Member member) {
        record(member);
        if (used > budget) {
            releaseLargest();
        }
    }

    private void releaseLargest() {
        List<Member> largestFirst = new ArrayList<>(usage.keySet());
        // A member of two pools may have been released by the other.
        largestFirst.forEach(this::record);
        largestFirst.sort(Comparator.comparingLong(Member::bytes).reversed());
        for (int i = 0; i < largestFirst.size() && isNearlySpent(); i++) {
            release(largestFirst.get(i));
        }
    }

    void remove(Member member) {
        used -= Objects.requireNonNullElse(usage.remove(member), 0L);
        released.remove(member);
    }

    /** True a little before the budget is spent, so that a timely commit spills nothing. */
    boolean isFull() {
        return isNearlySpent() || !released.isEmpty();
    }

    boolean isNearlySpent() {
        return used > budget - budget / 8;
    }

    void release(Member member) {
        member.release();
        released.add(member);
        record(member);
    }

    void record(Member member) {
        long bytes = member.bytes();
        used += bytes - Objects.requireNonNullElse(usage.put(member, bytes), 0L);
    }

    /** A smaller budget within another. It makes the whole one full only when it may spill no more. */
    private static final class Part extends MemoryPool {
        private final MemoryPool whole;
        private final long spillable;
        private long spilled;

        Part(MemoryPool whole, long budget, long spillable) {
            super(budget);
            this.whole = whole;
            this.spillable = spillable;
        }

        @Override
        void account(Member member) {
            super.account(member);
            whole.account(member);
            if (spilled > spillable || (spillable == 0 && isNearlySpent())) {
                whole.released.add(member);
            }
        }

        @Override
        void release(Member member) {
            spilled += member.bytes();
            super.release(member);
            whole.record(member);
        }

        /** Members leave when their rows are committed or dropped, and that is all of them at once. */
        @Override
        void remove(Member member) {
            super.remove(member);
            whole.remove(member);
            spilled = 0;
        }
    }
}
