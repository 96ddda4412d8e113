package io.weir.store.internal.write;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** One memory budget for the buffers of many buckets. One thread only. */
final class MemoryPool {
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

    /** Notes that a member has grown, and releases the largest ones if the budget is spent. */
    void account(Member member) {
        record(member);
        if (used <= budget) {
            return;
        }
        List<Member> largestFirst = new ArrayList<>(usage.keySet());
        largestFirst.sort(Comparator.comparingLong(Member::bytes).reversed());
        for (int i = 0; i < largestFirst.size() && isNearlySpent(); i++) {
            Member largest = largestFirst.get(i);
            largest.release();
            released.add(largest);
            record(largest);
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

    private boolean isNearlySpent() {
        return used > budget - budget / 8;
    }

    private void record(Member member) {
        long bytes = member.bytes();
        used += bytes - Objects.requireNonNullElse(usage.put(member, bytes), 0L);
    }
}
