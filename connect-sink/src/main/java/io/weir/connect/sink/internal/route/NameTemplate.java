package io.weir.connect.sink.internal.route;

import java.util.Objects;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A table name in which {@code ${topic}} stands for the topic, and {@code $1} to {@code $9} for parts of it. */
public final class NameTemplate {
    /** Stands for a dot that came from the topic, until it becomes an underscore. No topic's name holds it. */
    private static final char TOPIC_DOT = '/';

    private static final Pattern VARIABLE = Pattern.compile("\\$\\{topic}|\\$([1-9])");

    private final String text;

    /**
     * A table that a topic maps to.
     *
     * @param spelling differs between topics that meet in one table only because dots became underscores
     */
    public record Target(String table, String spelling) {}

    private NameTemplate(String text) {
        this.text = text;
    }

    /**
     * Parses a template that may use this many of a regular expression's groups.
     *
     * @throws IllegalArgumentException if no topic could give a valid name, or a group is beyond {@code groups}
     */
    public static NameTemplate parse(String text, int groups) {
        String sample = VARIABLE.matcher(text).replaceAll(variable -> {
            if (variable.group(1) != null && Integer.parseInt(variable.group(1)) > groups) {
                throw new IllegalArgumentException(
                        "'%s' uses %s, but there is no such group in parentheses.".formatted(text, variable.group()));
            }
            return "t";
        });
        if (TableNames.qualify(sample).isEmpty()) {
            throw new IllegalArgumentException(
                    "'%s' cannot name a table. %s ${topic} stands for the topic.".formatted(text, TableNames.RULE));
        }
        return new NameTemplate(text);
    }

    boolean isConstant() {
        return !VARIABLE.matcher(text).find();
    }

    /** The result may break the rule for names, as a topic's name may be longer than a table's. */
    Target expand(String topic, IntFunction<String> group) {
        String spelling = TableNames.withDatabase(VARIABLE.matcher(text).replaceAll(variable -> {
            String value = variable.group(1) == null ? topic : group.apply(Integer.parseInt(variable.group(1)));
            return Matcher.quoteReplacement(Objects.toString(value, "").replace('.', TOPIC_DOT));
        }));
        return new Target(spelling.replace(TOPIC_DOT, '_'), spelling);
    }
}
