package io.weir.connect.source.internal.lane;

import io.weir.store.api.Position;
import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;

/** Where a lane resumes, as Connect stores it. Each record has one and few are stored, so its entries are made on demand. */
public final class LaneOffset extends AbstractMap<String, Object> {
    private static final Set<String> KEYS = Set.of("lanes", "snapshot", "fingerprint", "phase", "split", "row", "part");

    private final int lanes;
    private final Position position;
    private final boolean deleteSent;

    /** With {@code deleteSent}, the row at the position is a delete of which only the tombstone is yet to be sent. */
    public LaneOffset(int lanes, Position position, boolean deleteSent) {
        this.lanes = lanes;
        this.position = position;
        this.deleteSent = deleteSent;
    }

    /** Reads a stored offset, or a user's, who need give only {@code lanes} and {@code snapshot}. */
    public static LaneOffset parse(Map<String, ?> offset) {
        try {
            if (!KEYS.containsAll(offset.keySet()) || !offset.keySet().containsAll(Set.of("lanes", "snapshot"))) {
                throw new IllegalArgumentException("Its keys are not those of an offset.");
            }
            Position position = new Position(
                    number(offset, "snapshot"),
                    Objects.toString(offset.get("fingerprint"), ""),
                    Position.Phase.valueOf(
                            Objects.toString(offset.get("phase"), "changes").toUpperCase(Locale.ROOT)),
                    Math.toIntExact(number(offset, "split")),
                    number(offset, "row"));
            return new LaneOffset(Math.toIntExact(number(offset, "lanes")), position, number(offset, "part") > 0);
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw new ConnectException(
                    "Cannot use the offset %s. %s To start with a snapshot's changes, give one such as {\"lanes\": 1, \"snapshot\": 42}."
                            .formatted(offset, e.getMessage()),
                    e);
        }
    }

    public int lanes() {
        return lanes;
    }

    public Position position() {
        return position;
    }

    boolean deleteSent() {
        return deleteSent;
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
        Map<String, Object> entries = new LinkedHashMap<>();
        entries.put("lanes", (long) lanes);
        entries.put("snapshot", position.snapshotId());
        entries.put("fingerprint", position.fingerprint());
        entries.put("phase", position.phase().name().toLowerCase(Locale.ROOT));
        entries.put("split", (long) position.split());
        entries.put("row", position.row());
        entries.put("part", deleteSent ? 1L : 0L);
        return Collections.unmodifiableMap(entries).entrySet();
    }

    private static long number(Map<String, ?> offset, String key) {
        return Long.parseLong(Objects.toString(offset.get(key), "0"));
    }
}
