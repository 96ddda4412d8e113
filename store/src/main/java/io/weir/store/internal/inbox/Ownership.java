package io.weir.store.internal.inbox;

import io.weir.store.api.Sharing;
import io.weir.store.internal.commit.Shuffle;
import io.weir.store.internal.commit.Slots;
import io.weir.store.internal.meta.Owner;
import io.weir.store.internal.meta.Staged;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;

/**
 * One writer's policy on which slots to claim, hand over and take over. It does no I/O, and no safety rests on it.
 *
 * <p>An owner hands a slot over in a commit of its own, when it holds none of the slot's rows, so a handover wastes no
 * work. It sees who feeds its slots from the batches that it applies.
 */
public final class Ownership {
    /** A slot counts as fed by its owner for this many commits, so that sparse input does not move it to and fro. */
    private static final int MEMORY_COMMITS = 8;

    private static final int MOST_DOUBLINGS = 5;

    private final String source;
    private final Sharing sharing;
    private final Map<Integer, Long> lastFed = new HashMap<>();
    private long commits;

    /**
     * What a commit did.
     *
     * @param fed the slots of the writer's own rows
     * @param applied the batches of which it applied a section, each with only those sections
     * @param partitions those that the writer holds and that feed the table, the ones that moved first
     * @param moved how many of them moved
     */
    public record Activity(Set<Integer> fed, List<Staged> applied, List<String> partitions, int moved) {}

    /** Another task, known by the partitions that it holds. */
    private record Feeder(String source, Set<String> partitions, Set<Integer> slots) {
        boolean owns(Owner owner) {
            return source.equals(owner.source()) && partitions.contains(owner.partition());
        }
    }

    public Ownership(String source, Sharing sharing) {
        this.source = source;
        this.sharing = sharing;
    }

    /** The slots to apply: this writer's and the unowned. Batches of another slot count all go by slot 0. */
    public BitSet owned(Slots slots) {
        BitSet owned = new BitSet();
        boolean isUniform = slots.isUniform();
        for (int slot = 0; slot < slots.count(); slot++) {
            Owner owner = slots.owners().get(isUniform ? slot : 0);
            owned.set(slot, owner == null || isMine(owner));
        }
        return owned;
    }

    public boolean holds(String anySource, String partition) {
        return source.equals(anySource) && sharing.holds().test(partition);
    }

    public boolean isMine(Staged staged) {
        return staged.from().keySet().stream().anyMatch(partition -> holds(staged.source(), partition));
    }

    /** The changes of owner that should go with a commit. {@code owned} is what it applied. */
    public Map<Integer, Shuffle.Claim> claims(Slots slots, BitSet owned, Activity activity, long now) {
        commits++;
        activity.fed.forEach(slot -> lastFed.put(slot, commits));
        Map<Integer, Owner> next = new TreeMap<>(slots.owners());
        if (!activity.partitions.isEmpty()) {
            claim(slots, owned, activity, next, now);
            takeOver(slots, activity, next, now);
        }
        if (slots.isUniform()) {
            handOver(feeders(activity.applied), next, now);
        }
        Map<Integer, Shuffle.Claim> claims = new TreeMap<>();
        next.forEach((slot, owner) -> {
            if (!owner.equals(slots.owners().get(slot))) {
                claims.put(slot, new Shuffle.Claim(slots.owners().get(slot), owner));
            }
        });
        return claims;
    }

    /** Claims the unowned slots that it worked on, and keeps its own under a partition that is in use. */
    private void claim(Slots slots, BitSet owned, Activity activity, Map<Integer, Owner> next, long now) {
        Set<Integer> worked = new TreeSet<>(activity.fed);
        activity.applied.forEach(
                staged -> worked.addAll(slots.isUniform() ? staged.sections().keySet() : Set.of(0)));
        List<String> moved = activity.partitions.subList(0, activity.moved);
        for (int slot : worked) {
            Owner owner = next.get(slot);
            boolean isDue = owner == null
                    || (isMine(owner)
                            && (owner.takeovers() > 0 || (!moved.isEmpty() && !moved.contains(owner.partition()))));
            if (owned.get(slot) && isDue) {
                next.put(slot, me(slot, activity, now, 0));
            }
        }
    }

    /** It claims now and applies in a later commit, so that warming its cache cannot lose a race. */
    private void takeOver(Slots slots, Activity activity, Map<Integer, Owner> next, long now) {
        boolean isUniform = slots.isUniform();
        for (Staged staged : slots.inbox()) {
            for (int slot : isUniform ? staged.sections().keySet() : Set.of(0)) {
                Owner owner = next.get(slot);
                if (owner != null && !isMine(owner)) {
                    long patience = sharing.patience().toMillis() << Math.min(owner.takeovers(), MOST_DOUBLINGS);
                    if (now - Math.max(staged.timeMillis(), owner.sinceMillis()) >= patience) {
                        next.put(slot, me(slot, activity, now, owner.takeovers() + 1));
                    }
                }
            }
        }
    }

    private void handOver(List<Feeder> feeders, Map<Integer, Owner> next, long now) {
        List<Integer> mine = new ArrayList<>();
        for (int slot : List.copyOf(next.keySet())) {
            if (isMine(Objects.requireNonNull(next.get(slot)))) {
                List<Feeder> feeding = feeders.stream()
                        .filter(feeder -> feeder.slots.contains(slot))
                        .toList();
                boolean isFedByMe = commits - lastFed.getOrDefault(slot, (long) -MEMORY_COMMITS) < MEMORY_COMMITS;
                if (feeding.size() == 1 && !isFedByMe) {
                    next.put(slot, owner(feeding.get(0), slot, now));
                } else {
                    mine.add(slot);
                }
            }
        }
        share(mine, feeders, next, now);
    }

    /** Gives slots to those who feed them, until nobody has two fewer than this writer. */
    private static void share(List<Integer> mine, List<Feeder> feeders, Map<Integer, Owner> next, long now) {
        ToLongFunction<Feeder> load =
                feeder -> next.values().stream().filter(feeder::owns).count();
        int kept = mine.size();
        for (int slot : mine) {
            Optional<Feeder> lightest = feeders.stream()
                    .filter(feeder -> feeder.slots.contains(slot))
                    .min(Comparator.comparingLong(load));
            if (lightest.isPresent() && load.applyAsLong(lightest.get()) + 2 <= kept) {
                next.put(slot, owner(lightest.get(), slot, now));
                kept--;
            }
        }
    }

    /** Batches that share a partition come from one task. */
    private List<Feeder> feeders(List<Staged> applied) {
        List<Feeder> feeders = new ArrayList<>();
        for (Staged staged : applied) {
            if (!staged.from().isEmpty() && !isMine(staged)) {
                Feeder feeder = feeders.stream()
                        .filter(known -> known.source.equals(staged.source())
                                && !Collections.disjoint(
                                        known.partitions, staged.from().keySet()))
                        .findFirst()
                        .orElseGet(() -> new Feeder(staged.source(), new TreeSet<>(), new TreeSet<>()));
                if (feeder.partitions.isEmpty()) {
                    feeders.add(feeder);
                }
                feeder.partitions.addAll(staged.from().keySet());
                feeder.slots.addAll(staged.sections().keySet());
            }
        }
        return feeders;
    }

    private boolean isMine(Owner owner) {
        return holds(owner.source(), owner.partition());
    }

    /** Slots are spread over a task's partitions, so that a rebalance spreads them over tasks. */
    private Owner me(int slot, Activity activity, long now, int takeovers) {
        int choices = activity.moved > 0 ? activity.moved : activity.partitions.size();
        return new Owner(source, activity.partitions.get(slot % choices), now, takeovers);
    }

    private static Owner owner(Feeder feeder, int slot, long now) {
        return new Owner(feeder.source, List.copyOf(feeder.partitions).get(slot % feeder.partitions.size()), now, 0);
    }
}
