package io.weir.connect.sink.internal.route;

import io.weir.connect.sink.internal.route.NameTemplate.Target;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** How a record's table is chosen. */
public sealed interface Routing {
    /** The table that all records of a topic go to, or empty if that depends on the record. */
    Optional<Target> ofTopic(String topic);

    /** By the first rule that matches the topic, or else by the template. */
    record ByTopic(List<TopicRule> rules, NameTemplate otherwise) implements Routing {
        @Override
        public Optional<Target> ofTopic(String topic) {
            for (TopicRule rule : rules) {
                Matcher match = rule.topics().matcher(topic);
                if (match.matches()) {
                    return Optional.of(rule.table().expand(topic, match::group));
                }
            }
            return Optional.of(otherwise.expand(topic, group -> ""));
        }

        /** The tables that are named outright. */
        public List<String> fixedTables() {
            return Stream.concat(rules.stream().map(TopicRule::table), Stream.of(otherwise))
                    .filter(NameTemplate::isConstant)
                    .map(template -> template.expand("", group -> "").table())
                    .toList();
        }
    }

    /** By the value of a field, in lower case. */
    record ByField(String field) implements Routing {
        @Override
        public Optional<Target> ofTopic(String topic) {
            return Optional.empty();
        }

        /** Empty if the value cannot name a table. */
        public Optional<String> ofValue(String value) {
            return TableNames.qualify(value.toLowerCase(Locale.ROOT));
        }
    }

    /** Says what to do about it, if two topics meet in one table only because dots became underscores. */
    default Optional<String> clash(String topic, String other) {
        Target first = ofTopic(topic).orElse(null);
        Target second = ofTopic(other).orElse(null);
        if (first == null || second == null || !first.table().equals(second.table()) || first.equals(second)) {
            return Optional.empty();
        }
        return Optional.of(
                "Topics '%s' and '%s' both map to table %s. Use weir.topic-to-table to give one of them another table, or to name this table for both."
                        .formatted(topic, other, first.table()));
    }

    /** Says what to do about a topic whose table's name would break the rule. */
    static String unnamable(String topic) {
        return "Topic '%s' does not give a valid table name. %s Name its table in weir.topic-to-table."
                .formatted(topic, TableNames.RULE);
    }
}
