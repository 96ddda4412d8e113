package io.weir.streams.internal.dedup;

import io.weir.store.Weir;
import io.weir.store.api.Table;
import io.weir.store.api.TimeWindow;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import io.weir.streams.internal.row.Mapping;
import io.weir.streams.internal.support.TableAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.streams.errors.StreamsException;
import org.jspecify.annotations.Nullable;

/**
 * What the application says about its table.
 *
 * @param key of a table to create; empty if it must exist
 */
public record TableDesign<V>(
        TableAddress address,
        Mapping<V> mapping,
        Window window,
        List<String> key,
        @Nullable String timeField,
        @Nullable TableAddress seed) {
    static final String TIME_FIELD = "weir.dedup.time-field";
    static final String BUCKET_COLUMN = "weir.bucket-column";
    static final String TASKS = "weir.streams.tasks";
    static final String ZONE = "weir.streams.zone";
    static final String RETENTION = "partition.expiration-time";
    static final String EVENT_TIME = "event_time";

    private static final String TASK = "stream_task";

    public TableDesign<V> withWindow(Window value) {
        return new TableDesign<>(address, mapping, value, key, timeField, seed);
    }

    public TableDesign<V> withKey(List<String> value) {
        return new TableDesign<>(address, mapping, window, value, timeField, seed);
    }

    public TableDesign<V> withTimeField(String value) {
        return new TableDesign<>(address, mapping, window, key, value, seed);
    }

    public TableDesign<V> withSeed(TableAddress value) {
        return new TableDesign<>(address, mapping, window, key, timeField, value);
    }

    /** The columns that come from a record's value. */
    public Schema values() {
        return new Schema(mapping.fields(), List.of(), List.of());
    }

    /** Finds or creates the table, checks it, and adds the columns and nested members that it lacks. */
    Layout open(TableAddress.Opened opened, int tasks) {
        Table table = opened.find().orElseGet(() -> key.isEmpty() ? opened.table() : create(opened, tasks));
        new TableCheck(table, this).run(tasks);
        List<Field> stored = table.schema().fields();
        List<Field> needed = withMissing(stored, mapping.fields());
        return Layout.of(
                needed.equals(stored) ? table : table.evolve(table.schema().withFields(needed)), this);
    }

    StreamsException refusal(String causeAndRemedy) {
        return new StreamsException("Cannot deduplicate in %s: %s.".formatted(address, causeAndRemedy));
    }

    void checkTime(Field column) {
        if (!TimeWindow.holdsTime(column.type())) {
            throw refusal("its time column is %s. Use a timestamp, or a BIGINT of milliseconds".formatted(column));
        }
    }

    /** Refuses a {@code partition.expiration-time} under which records that come on time would be late. */
    void checkRetention(@Nullable String retention) {
        TimeWindow periods = window.time();
        if (periods != null && retention != null && !periods.fitsIn(duration(retention))) {
            throw refusal(
                    "partition.expiration-time is %s, which would drop rows that are still within the window %s. Raise it to the window, one partition and the greatest delay, such as 3 d for 24 h"
                            .formatted(retention, window));
        }
    }

    /** A stored type stays as it is: a value may spell it another way, as a long does a timestamp. */
    private static List<Field> withMissing(List<Field> stored, List<Field> wanted) {
        Map<String, Field> fields = new LinkedHashMap<>();
        stored.forEach(field -> fields.put(field.name(), field));
        wanted.forEach(field -> fields.merge(field.name(), field, (old, given) -> {
            DataType type = old.type();
            return type.isNested() && type.kind() == given.type().kind()
                    ? old.withType(type.withFields(
                            withMissing(type.fields(), given.type().fields())))
                    : old;
        }));
        return List.copyOf(fields.values());
    }

    /** A table's options take a bare number as milliseconds, as Paimon's do. */
    private static Duration duration(String text) {
        return Weir.duration(text.strip().matches("[0-9]+") ? text + " ms" : text);
    }

    private Table create(TableAddress.Opened opened, int tasks) {
        List<Field> fields = new ArrayList<>(mapping.fields());
        Map<String, String> options = new HashMap<>(Map.of("merge-engine", "first-row"));
        String time = timeField == null ? EVENT_TIME : timeField;
        if (timeField == null) {
            add(fields, time, DataType.timestampLtz(3));
        } else {
            checkTime(values().field(time));
        }
        List<String> partition = new ArrayList<>();
        TimeWindow periods = window.time();
        if (periods != null) {
            partition.add(periods.partitionColumn(time));
            add(fields, partition.get(0), DataType.STRING);
            options.putAll(periods.expiryOptions(partition.get(0)));
            options.put(TIME_FIELD, time);
            options.put(ZONE, window.zone().getId());
        }
        if (address.options().getOrDefault("bucket", "-1").strip().equals("-1")) {
            add(fields, TASK, DataType.INT.notNull());
            options.put(BUCKET_COLUMN, TASK);
            options.put(TASKS, Integer.toString(tasks));
        }
        address.options().forEach((option, given) -> {
            if (!options.computeIfAbsent(option, unused -> given).equals(given)) {
                throw refusal("its option %s has to be %s. Leave that out".formatted(option, options.get(option)));
            }
        });
        options.putIfAbsent("changelog-producer", "lookup");
        // A row group is held on the application's heap.
        options.putIfAbsent("file.block-size", "8 mb");
        checkRetention(options.get(RETENTION));
        List<String> primaryKey =
                Stream.concat(partition.stream(), key.stream()).toList();
        return opened.create(new Schema(fields, primaryKey, partition), options);
    }

    private void add(List<Field> fields, String name, DataType type) {
        if (values().indexOf(name) >= 0) {
            throw new StreamsException("Cannot create %s: Weir fills the column %s, but the value has such a field. %s"
                    .formatted(address, name, name.equals(EVENT_TIME) ? "Pass it to timeField." : "Rename it."));
        }
        fields.add(Field.of(name, type));
    }
}
