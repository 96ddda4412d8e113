package io.weir.connect.sink.internal.write;

import io.weir.connect.sink.internal.route.NameTemplate.Target;
import io.weir.connect.sink.internal.route.Routing;
import io.weir.connect.sink.internal.route.TableNames;
import io.weir.schema.internal.event.Event;
import io.weir.schema.internal.value.BadRecordException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Applies the routing to records, and remembers its answer for each topic. */
final class Router {
    private final Routing routing;
    private final Tables tables;
    private final Map<String, Optional<String>> tableOfTopic = new HashMap<>();
    private final Map<String, String> claimedByTopic = new HashMap<>();
    private final Map<String, String> firstTopicOfTable = new HashMap<>();

    Router(Routing routing, Tables tables) {
        this.routing = routing;
        this.tables = tables;
    }

    /** The existing table that all of a topic's records go to; null if there is none. */
    @Nullable
    TableSink soleTable(String topic) {
        Optional<String> name = tableOfTopic.get(topic);
        if (name == null) {
            name = routing.ofTopic(topic).map(Target::table).flatMap(TableNames::qualify);
            name.ifPresent(tables::find);
            tableOfTopic.put(topic, name);
        }
        return name.isPresent() ? tables.ifOpen(name.get()) : null;
    }

    /** The full name of an event's table, which need not exist. */
    String tableOf(String topic, Event event) {
        if (routing instanceof Routing.ByField byField) {
            return byField.ofValue(event.route(byField.field()))
                    .orElseThrow(() -> new BadRecordException(
                            byField.field(), "The value cannot name a table. " + TableNames.RULE));
        }
        String table = claimedByTopic.get(topic);
        return table != null ? table : claim(topic);
    }

    /** Only a topic that has rows needs a table, so one of heartbeats may have any name. */
    private String claim(String topic) {
        TableSink existing = soleTable(topic);
        String table = tableOfTopic
                .getOrDefault(topic, Optional.empty())
                .orElseThrow(() -> new ConnectException(Routing.unnamable(topic)));
        refuseClash(firstTopicOfTable.computeIfAbsent(table, unused -> topic), topic);
        if (existing != null) {
            for (TopicPartition earlier : existing.offsets().partitions()) {
                refuseClash(earlier.topic(), topic);
            }
        }
        claimedByTopic.put(topic, table);
        return table;
    }

    private void refuseClash(String first, String second) {
        routing.clash(first, second).ifPresent(message -> {
            throw new ConnectException(message);
        });
    }
}
