package io.weir.connect.sink.internal.route;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Sends the topics whose whole name matches a regular expression to a table. */
public record TopicRule(Pattern topics, NameTemplate table) {
    /**
     * Parses comma-separated {@code regex:table} pairs.
     *
     * @throws IllegalArgumentException naming the pair and the fix
     */
    public static List<TopicRule> parseAll(String setting) {
        return split(setting).stream()
                .map(String::strip)
                .filter(pair -> !pair.isEmpty())
                .map(TopicRule::parse)
                .toList();
    }

    private static TopicRule parse(String pair) {
        int colon = pair.lastIndexOf(':');
        if (colon <= 0) {
            throw new IllegalArgumentException(
                    "'%s' is not a regex:table pair, such as orders-.*:shop.orders.".formatted(pair));
        }
        Pattern topics = compile(pair.substring(0, colon).strip());
        int groups = topics.matcher("").groupCount();
        return new TopicRule(
                topics, NameTemplate.parse(pair.substring(colon + 1).strip(), groups));
    }

    private static Pattern compile(String regex) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException(
                    "'%s' is not a regular expression: %s.".formatted(regex, e.getDescription()), e);
        }
    }

    /** Splits at commas, but for those in a repetition such as {@code {1,3}}. */
    private static List<String> split(String setting) {
        List<String> pairs = new ArrayList<>();
        int start = 0;
        boolean inBraces = false;
        for (int i = 0; i < setting.length(); i++) {
            char c = setting.charAt(i);
            inBraces = c == '{' || (inBraces && c != '}');
            if (c == ',' && !inBraces) {
                pairs.add(setting.substring(start, i));
                start = i + 1;
            }
        }
        pairs.add(setting.substring(start));
        return pairs;
    }
}
