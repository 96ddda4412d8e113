package io.weir.connect.sink.internal.config;

import io.weir.connect.sink.internal.route.NameTemplate.Target;
import io.weir.connect.sink.internal.route.PartitionNames;
import io.weir.connect.sink.internal.route.Routing;
import io.weir.connect.sink.internal.route.TableNames;
import io.weir.schema.internal.settings.Problems;
import io.weir.schema.internal.settings.Spelling;
import io.weir.store.Weir;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.Config;

/** Answers Connect's {@code validate}: the settings by themselves, then against the topics and the existing tables. */
public final class Validation {
    private final Problems problems = new Problems();
    private final SinkConfig config;

    private Validation(Map<String, String> properties) {
        config = new SinkConfig(properties, problems);
    }

    /** Reads the warehouse, and changes nothing in it. */
    public static Config validate(Map<String, String> properties) {
        Validation validation = new Validation(properties);
        if (validation.problems.isEmpty()) {
            validation.checkExistingTables(validation.checkTopics());
        }
        return validation.problems.toConfig(Settings.definition(), properties);
    }

    /** Returns the tables that the listed topics go to. */
    private Set<String> checkTopics() {
        Map<String, String> topicOfTable = new HashMap<>();
        for (String topic : listedTopics()) {
            config.routing().ofTopic(topic).map(Target::table).ifPresent(table -> {
                if (TableNames.qualify(table).isEmpty()) {
                    problems.add(Settings.TABLE, Routing.unnamable(topic));
                    return;
                }
                String first = topicOfTable.computeIfAbsent(table, unused -> topic);
                config.routing().clash(first, topic).ifPresent(message -> problems.add(Settings.TABLE, message));
            });
        }
        if (!topicOfTable.isEmpty()) {
            checkReached(topicOfTable.keySet());
        }
        return topicOfTable.keySet();
    }

    /** Empty if the topics are not known, or a transform may rename them. */
    private List<String> listedTopics() {
        return !config.connectSetting("transforms").isEmpty()
                ? List.of()
                : Arrays.stream(config.connectSetting("topics").split(",", -1))
                        .map(String::strip)
                        .filter(topic -> !topic.isEmpty())
                        .toList();
    }

    /** Settings for a misspelt table would be ignored, and the real one created without them. */
    private void checkReached(Set<String> tables) {
        config.configuredTables().forEach((table, key) -> {
            if (!tables.contains(table)) {
                problems.add(
                        key, "No topic is routed to table %s.%s".formatted(table, Spelling.suggest(table, tables)));
            }
        });
    }

    private void checkExistingTables(Set<String> ofListedTopics) {
        Set<String> tables = new TreeSet<>(ofListedTopics);
        tables.addAll(config.configuredTables().keySet());
        try (Warehouse warehouse = Weir.open(config.openStorage(), config.env())) {
            if (ofListedTopics.isEmpty() && config.routing() instanceof Routing.ByTopic byTopic) {
                tables.addAll(byTopic.fixedTables());
                tables.addAll(fedByMatchingTopics(warehouse));
            }
            for (String name : tables) {
                warehouse
                        .find(name)
                        .ifPresent(table -> new ExistingTable(table, config.table(name))
                                .conflicts()
                                .forEach(problems::add));
            }
        } catch (WeirException e) {
            problems.add(Settings.WAREHOUSE, String.valueOf(e.getMessage()));
        }
    }

    /** The tables that this connector has written before, and that {@code topics.regex} still leads to. */
    private List<String> fedByMatchingTopics(Warehouse warehouse) {
        String regex = config.connectSetting("topics.regex");
        if (regex.isEmpty() || config.sinkId().isEmpty()) {
            return List.of();
        }
        Pattern topics;
        try {
            topics = Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            return List.of(); // Connect reports this itself.
        }
        return warehouse.tables().stream()
                .filter(table -> isFedBy(topics, warehouse, table))
                .toList();
    }

    private boolean isFedBy(Pattern topics, Warehouse warehouse, String table) {
        try {
            return PartitionNames.feeding(warehouse, table, config.sinkId()).stream()
                    .map(TopicPartition::topic)
                    .filter(topics.asMatchPredicate())
                    .flatMap(topic -> config.routing().ofTopic(topic).stream())
                    .anyMatch(target -> target.table().equals(table));
        } catch (WeirException e) {
            return false; // Damage to another's table is no fault of these settings. The task reports any to its own.
        }
    }
}
