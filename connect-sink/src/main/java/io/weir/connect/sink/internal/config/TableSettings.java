package io.weir.connect.sink.internal.config;

import io.weir.schema.internal.table.KafkaColumn;
import io.weir.schema.internal.table.PartitionField;
import io.weir.schema.internal.table.Retractions;
import io.weir.schema.internal.table.TableRules;
import io.weir.store.Weir;
import io.weir.store.api.Table;
import io.weir.store.api.WeirException;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The settings of one table: those given for it, over those given for all. */
public final class TableSettings {
    private static final String PRODUCER = "changelog-producer";
    private static final String MERGE_ENGINE = "merge-engine";
    /** The options that decide what a table's rows mean and where they go. */
    private static final Set<String> DEFINING_OPTIONS =
            Set.of("bucket", "bucket-key", PRODUCER, MERGE_ENGINE, "ignore-delete");

    private final Map<String, Given> given;
    private final List<String> primaryKey;
    private final List<PartitionField> partitionBy;
    private final List<Field> columns;
    private final Map<String, String> options = new TreeMap<>();
    private final TableRules rules;

    /** A value, and the key under which the user gave it. */
    record Given(String key, String value) {}

    /** Takes the values by the key that holds for all tables, such as {@code weir.primary-key}. */
    TableSettings(Map<String, Given> given, boolean evolve, Problems problems) {
        this.given = given;
        primaryKey = parse(Settings.PRIMARY_KEY, TableSettings::names, List.of(), problems);
        partitionBy = parse(Settings.PARTITION_BY, PartitionField::parseAll, List.of(), problems);
        columns = parse(Settings.COLUMNS, Field::parseAll, List.of(), problems);
        given.forEach((setting, value) -> {
            if (setting.startsWith(Settings.OPTIONS_PREFIX)) {
                options.put(setting.substring(Settings.OPTIONS_PREFIX.length()), value.value());
            }
        });
        rules = TableRules.DEFAULT
                .withPrimaryKey(primaryKey)
                .withPartitionBy(partitionBy)
                .withColumns(columns)
                .withEvolution(evolve)
                .withKafkaColumns(parse(Settings.KAFKA_COLUMNS, TableSettings::kafkaColumns, Set.of(), problems))
                .withEpochUnit(parse(Settings.EPOCH_UNIT, TableSettings::unit, TimeUnit.MILLISECONDS, problems));
    }

    /** How records become the rows of a table that has these options. */
    public TableRules rules(Map<String, String> tableOptions) {
        if ("first-row".equalsIgnoreCase(tableOptions.get(MERGE_ENGINE))) {
            return rules.withRetractions(Retractions.NONE);
        }
        return rules.withRetractions(
                "input".equalsIgnoreCase(tableOptions.get(PRODUCER)) ? Retractions.IMAGES : Retractions.KEYS);
    }

    /** The options of a new table. */
    public Map<String, String> options(boolean keyed) {
        Map<String, String> all = new TreeMap<>(options);
        if (keyed) {
            all.putIfAbsent(PRODUCER, "lookup");
            all.putIfAbsent("bucket", "-1");
        } else if (keyOf(Settings.OPTIONS_PREFIX + PRODUCER).startsWith(Settings.OPTIONS_PREFIX)) {
            // An append table is its own changelog, and one such table must not stop the mirror of a database.
            all.remove(PRODUCER);
        }
        return all;
    }

    /** The ways in which an existing table contradicts these settings, by the key to change. */
    public Map<String, String> conflicts(Table table) {
        Map<String, String> conflicts = new LinkedHashMap<>();
        Schema schema = table.schema();
        if (!primaryKey.isEmpty() && !sameNames(primaryKey, schema.primaryKey())) {
            conflict(conflicts, Settings.PRIMARY_KEY, table, "the primary key " + schema.primaryKey(), primaryKey);
        }
        if (!partitionBy.isEmpty() && !sameNames(partitionKeys(), schema.partitionKeys())) {
            String actual = "the partition columns " + schema.partitionKeys();
            conflict(conflicts, Settings.PARTITION_BY, table, actual, partitionKeys());
        }
        for (Field declared : columns) {
            int index = schema.indexOf(declared.name());
            if (index >= 0
                    && !related(declared.type(), schema.fields().get(index).type())) {
                conflict(
                        conflicts,
                        Settings.COLUMNS,
                        table,
                        "the column " + schema.fields().get(index),
                        declared);
            }
        }
        for (String option : unappliedOptions(table)) {
            if (DEFINING_OPTIONS.contains(option)) {
                String actual = option + "=" + table.option(option).orElse("");
                conflict(conflicts, Settings.OPTIONS_PREFIX + option, table, actual, options.get(option));
            }
        }
        return conflicts;
    }

    /** The options that were given and that an existing table does not have. */
    public List<String> unappliedOptions(Table table) {
        Map<String, String> wanted = options(!table.schema().primaryKey().isEmpty());
        return options.keySet().stream()
                .filter(wanted::containsKey)
                .filter(option ->
                        !sameNames(names(table.option(option).orElse("")), names(wanted.getOrDefault(option, ""))))
                .toList();
    }

    /** Checks what a new table would be, as far as that is known before its first record. */
    void checkDefinition(Problems problems) {
        try {
            Weir.checkOptions(options);
            if (!primaryKey.isEmpty()) {
                Weir.check(provisionalSchema(), options(true));
            }
        } catch (WeirException e) {
            String message = String.valueOf(e.getMessage());
            problems.add(keyOf(settingNamedIn(message)), message);
        }
    }

    /** The declared columns, and a stand-in for each other column that a setting names. */
    private Schema provisionalSchema() {
        List<String> named = new ArrayList<>(primaryKey);
        named.addAll(partitionKeys());
        named.addAll(names(options.getOrDefault("bucket-key", "")));
        named.add("_weir_other_columns");
        Map<String, Field> fields = new LinkedHashMap<>();
        columns.forEach(column -> fields.put(column.name(), column));
        named.forEach(name -> fields.putIfAbsent(name, Field.of(name, DataType.BIGINT)));
        return new Schema(List.copyOf(fields.values()), primaryKey, partitionKeys());
    }

    private String settingNamedIn(String message) {
        return options.keySet().stream()
                .filter(message::contains)
                .min(Comparator.<String>comparingInt(message::indexOf).thenComparingInt(option -> -option.length()))
                .map(option -> Settings.OPTIONS_PREFIX + option)
                .orElse(
                        message.contains("artition") && !partitionBy.isEmpty()
                                ? Settings.PARTITION_BY
                                : Settings.PRIMARY_KEY);
    }

    private void conflict(
            Map<String, String> into, String setting, Table table, String actual, @Nullable Object asked) {
        String key = keyOf(setting);
        into.putIfAbsent(
                key,
                "Table %s exists with %s, but %s asks for %s. Make the setting match the table, or write to a new table."
                        .formatted(table.name(), actual, key, asked));
    }

    private String keyOf(String setting) {
        Given value = given.get(setting);
        return value == null ? setting : value.key();
    }

    private List<String> partitionKeys() {
        return partitionBy.stream().map(PartitionField::column).toList();
    }

    private <T> T parse(String setting, Function<String, T> parser, T fallback, Problems problems) {
        Given value = given.get(setting);
        return value == null || value.value().isEmpty()
                ? fallback
                : problems.parse(value.key(), () -> parser.apply(value.value()), fallback);
    }

    /** Whether one type may have been widened to the other. */
    private static boolean related(DataType declared, DataType actual) {
        Set<DataType.Kind> numbers = EnumSet.range(DataType.Kind.TINYINT, DataType.Kind.DECIMAL);
        return declared.kind() == actual.kind()
                || (numbers.contains(declared.kind()) && numbers.contains(actual.kind()));
    }

    /** Fields match columns in any letter case. */
    private static boolean sameNames(List<String> a, List<String> b) {
        return String.join("\0", a).equalsIgnoreCase(String.join("\0", b));
    }

    private static List<String> names(String list) {
        return Arrays.stream(list.split(",", -1))
                .map(name -> name.strip().replaceFirst("^`(.*)`$", "$1"))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static Set<KafkaColumn> kafkaColumns(String list) {
        Set<KafkaColumn> chosen = EnumSet.noneOf(KafkaColumn.class);
        for (String name : names(list)) {
            chosen.add(Arrays.stream(KafkaColumn.values())
                    .filter(column -> column.name().equalsIgnoreCase(name)
                            || column.column().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "'%s' is not one of topic, partition, offset and timestamp.".formatted(name))));
        }
        return chosen;
    }

    private static TimeUnit unit(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "s" -> TimeUnit.SECONDS;
            case "ms" -> TimeUnit.MILLISECONDS;
            case "us" -> TimeUnit.MICROSECONDS;
            case "ns" -> TimeUnit.NANOSECONDS;
            default -> throw new IllegalArgumentException("'%s' is not one of s, ms, us and ns.".formatted(name));
        };
    }
}
