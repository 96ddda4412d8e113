package io.weir.connect.source.internal.config;

import io.weir.connect.source.internal.record.Envelope;
import io.weir.schema.internal.settings.HadoopSettings;
import io.weir.schema.internal.settings.Problems;
import io.weir.schema.internal.settings.Spelling;
import io.weir.store.Weir;
import io.weir.store.api.Env;
import io.weir.store.api.Table;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/** A source's settings, parsed and checked. Immutable. */
public final class SourceConfig {
    private static final String NAME_PART = "[\\p{L}\\p{M}\\p{N}_-]{1,128}";
    private static final Pattern TABLE_NAME = Pattern.compile("(?:" + NAME_PART + "\\.)?" + NAME_PART);
    private static final Pattern TOPIC_NAME = Pattern.compile("(?!\\.{1,2}$)[\\w.-]{1,249}");

    private final Map<String, @Nullable Object> values = new HashMap<>();
    private final String connectorName;
    private final Map<String, String> hadoopSettings;
    private final List<String> named;
    private final Optional<Pattern> regex;
    private final Start start;

    private SourceConfig(Map<String, String> properties, Problems problems) {
        ConfigDef definition = Settings.definition();
        for (ConfigValue value : definition.validate(properties)) {
            value.errorMessages().stream().findFirst().ifPresent(message -> problems.add(value.name(), message));
            values.put(value.name(), value.value());
        }
        connectorName = properties.getOrDefault("name", "");
        hadoopSettings = HadoopSettings.of(properties);
        checkKeys(properties.keySet(), definition.names(), problems);
        checkWarehouse(problems);
        named = problems.parse(Settings.TABLES, () -> parseNames(text(Settings.TABLES)), List.of());
        regex = problems.parse(Settings.TABLES_REGEX, () -> parseRegex(text(Settings.TABLES_REGEX)), Optional.empty());
        if (text(Settings.TABLES).isEmpty() == text(Settings.TABLES_REGEX).isEmpty()) {
            problems.add(Settings.TABLES, "Set either weir.tables or weir.tables.regex, and not both.");
        }
        problems.parse(Settings.TOPIC, () -> topic("d.t"), "");
        start = Start.parse(
                text(Settings.SCAN_MODE),
                Optional.ofNullable((Long) values.get(Settings.SCAN_SNAPSHOT)),
                text(Settings.SCAN_TAG),
                Optional.ofNullable((Long) values.get(Settings.SCAN_TIME)),
                problems);
    }

    /** Throws a {@link ConfigException} that names every problem. */
    public static SourceConfig parse(Map<String, String> properties) {
        Problems problems = new Problems();
        SourceConfig config = new SourceConfig(properties, problems);
        problems.throwIfAny();
        return config;
    }

    /** Answers Connect's {@code validate}. */
    public static Config validate(Map<String, String> properties) {
        Problems problems = new Problems();
        SourceConfig config = new SourceConfig(properties, problems);
        config.named.forEach(table -> problems.parse(Settings.TOPIC, () -> config.topic(table), ""));
        return problems.toConfig(Settings.definition(), properties);
    }

    public Warehouse openWarehouse() {
        return Weir.open(text(Settings.WAREHOUSE), hadoopSettings, Env.system());
    }

    /** The full names of the tables to send. Those that the user named need not exist. */
    public List<String> tables(Warehouse warehouse) {
        return regex.map(pattern -> warehouse.tables().stream()
                        .filter(pattern.asMatchPredicate())
                        .toList())
                .orElse(named);
    }

    /**
     * The topic of a table, given its full name.
     *
     * @throws IllegalArgumentException if Kafka would not take it
     */
    public String topic(String table) {
        int dot = table.indexOf('.');
        String topic = text(Settings.TOPIC)
                .replace("${database}", ascii(table.substring(0, dot)))
                .replace("${table}", ascii(table.substring(dot + 1)));
        if (!TOPIC_NAME.matcher(topic).matches()) {
            throw new IllegalArgumentException(
                    "weir.topic gives '%s', but a topic has 1 to 249 letters, digits, '.', '_' and '-'. The variables are ${database} and ${table}."
                            .formatted(topic));
        }
        return topic;
    }

    public Envelope envelope() {
        return Envelope.valueOf(text(Settings.ENVELOPE).toUpperCase(Locale.ROOT));
    }

    public Start start() {
        return start;
    }

    /** Into how many lanes a table is divided. */
    public int lanes(Table table) {
        int buckets =
                table.option("bucket").map(String::strip).map(Integer::parseInt).orElse(-1);
        return Math.max(1, Math.min(buckets, (int) number(Settings.LANES)));
    }

    public String consumerId() {
        return text(Settings.CONSUMER_ID).isEmpty() ? connectorName : text(Settings.CONSUMER_ID);
    }

    public int pollRecords() {
        return (int) number(Settings.POLL_RECORDS);
    }

    public Duration pollInterval() {
        return Duration.ofMillis(number(Settings.POLL_INTERVAL));
    }

    public Duration discoveryInterval() {
        return Duration.ofMillis(number(Settings.DISCOVERY_INTERVAL));
    }

    public Duration retryTimeout() {
        return Duration.ofMillis(number(Settings.RETRY_TIMEOUT));
    }

    /** A table's name may have any letter, but a topic's only those of ASCII. */
    private static String ascii(String name) {
        return name.chars()
                .mapToObj(c -> c < 128 ? Character.toString(c) : "_u%04x".formatted(c))
                .collect(Collectors.joining());
    }

    private String text(String key) {
        return Objects.toString(values.get(key), "");
    }

    private long number(String key) {
        return ((Number) Objects.requireNonNull(values.get(key))).longValue();
    }

    private void checkWarehouse(Problems problems) {
        try {
            if (!text(Settings.WAREHOUSE).isEmpty()) {
                openWarehouse().close();
            }
        } catch (WeirException e) {
            String message = String.valueOf(e.getMessage());
            problems.add(HadoopSettings.blame(message, hadoopSettings, Settings.WAREHOUSE), message);
        }
    }

    /** Never quotes a value, which may be a secret. */
    private static void checkKeys(Set<String> keys, Set<String> declared, Problems problems) {
        for (String key : keys) {
            if (Spelling.isMeantForWeir(key) && !declared.contains(key) && !key.startsWith(HadoopSettings.PREFIX)) {
                problems.add(key, "Weir's source has no setting %s.%s".formatted(key, Spelling.suggest(key, declared)));
            }
        }
    }

    private static List<String> parseNames(String list) {
        Set<String> names = new LinkedHashSet<>();
        for (String name : Stream.of(list.split(","))
                .map(String::strip)
                .filter(part -> !part.isEmpty())
                .toList()) {
            if (!TABLE_NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "'%s' is not a table or database.table of letters, digits, '_' and '-'. For a pattern use weir.tables.regex."
                                .formatted(name));
            }
            names.add(name.contains(".") ? name : "default." + name);
        }
        if (names.isEmpty() && !list.isEmpty()) {
            throw new IllegalArgumentException("Name at least one table.");
        }
        return List.copyOf(names);
    }

    private static Optional<Pattern> parseRegex(String regex) {
        return regex.isEmpty() ? Optional.empty() : Optional.of(Pattern.compile(regex));
    }
}
