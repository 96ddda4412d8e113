package io.weir.store.internal.table;

import io.weir.store.api.Consumers;
import io.weir.store.api.Position;
import io.weir.store.api.WeirException;
import io.weir.store.internal.commit.OffsetGuard;
import io.weir.store.internal.meta.TableDir;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The consumers of readers. The one that guards a sink's offsets is none of theirs. */
record TableConsumers(TableDir dir) implements Consumers {
    private static final Pattern ID = Pattern.compile("[\\w.%-]{1,200}");

    @Override
    public Optional<Position> find(String id) {
        return dir.consumers().position(checked(id));
    }

    @Override
    public SortedMap<String, Position> list() {
        SortedMap<String, Position> positions = new TreeMap<>();
        for (String id : dir.consumers().names()) {
            dir.consumers().position(id).ifPresent(position -> positions.put(id, position));
        }
        positions.remove(OffsetGuard.PIN);
        return positions;
    }

    @Override
    public void save(String id, Position position) {
        dir.consumers().set(checked(id), position.nextSnapshotId(), position);
    }

    @Override
    public void pin(String id, Position position) {
        dir.consumers().set(checked(id), position.snapshotId(), position);
    }

    /** Paimon allows more ids than Weir makes, and whatever is listed can be dropped. */
    @Override
    public void drop(String id) {
        dir.consumers().delete(ID.matcher(id).matches() || !list().containsKey(id) ? checked(id) : id);
    }

    private String checked(String id) {
        if (!ID.matcher(id).matches() || id.equals(OffsetGuard.PIN)) {
            throw new WeirException(
                    WeirException.Kind.INVALID,
                    "Cannot use the consumer id '%s' for %s. Use 1 to 200 letters, digits, '_', '-' and '.', other than %s."
                            .formatted(id, dir.name(), OffsetGuard.PIN));
        }
        return id;
    }
}
