package io.weir.demo.stack;

import com.fasterxml.jackson.databind.JsonNode;
import io.weir.store.api.ChangeFeed;
import io.weir.store.api.ChangeSet;
import io.weir.store.api.Lane;
import io.weir.store.api.Position;
import io.weir.store.api.Table;
import io.weir.store.data.Batch;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Tells from a Weir source's offsets and pins whether it has sent all of a table. */
final class SourceProgress {
    private SourceProgress() {}

    /** {@code offsets} are the connector's, as Connect's REST API lists them. */
    static boolean hasSent(Connector source, JsonNode offsets, Table table) {
        String prefix = "weir-source." + source.name() + ".";
        Map<Lane, Position> lanes = new HashMap<>();
        table.consumers().list().forEach((id, pin) -> {
            if (id.startsWith(prefix)) {
                String[] lane = id.substring(prefix.length()).split("-of-", -1);
                lanes.put(new Lane(Integer.parseInt(lane[0]), Integer.parseInt(lane[1])), pin);
            }
        });
        for (JsonNode entry : offsets) {
            if (entry.at("/partition/table").asText().equals(table.name())) {
                Lane lane = new Lane(
                        entry.at("/partition/lane").asInt(),
                        entry.at("/offset/lanes").asInt());
                lanes.merge(lane, position(entry.path("offset")), (pin, offset) -> pin.isAfter(offset) ? pin : offset);
            }
        }
        return !lanes.isEmpty()
                && lanes.entrySet().stream().noneMatch(lane -> hasRows(table.feed(lane.getKey(), lane.getValue())));
    }

    private static Position position(JsonNode offset) {
        return new Position(
                offset.path("snapshot").asLong(),
                offset.path("fingerprint").asText(),
                Position.Phase.valueOf(offset.path("phase").asText("changes").toUpperCase(Locale.ROOT)),
                offset.path("split").asInt(),
                offset.path("row").asLong());
    }

    private static boolean hasRows(ChangeFeed feed) {
        for (Optional<ChangeSet> next = feed.next(); next.isPresent(); next = feed.next()) {
            try (ChangeSet changes = next.get()) {
                if (changes.next(new Batch(changes.schema().fields()))) {
                    return true;
                }
            }
        }
        return false;
    }
}
