package io.weir.schema.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.schema.internal.event.BinaryFormat;
import io.weir.schema.internal.event.Event;
import io.weir.schema.internal.event.EventReader;
import io.weir.schema.internal.event.Skip;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.sink.SinkRecord;

/** Plays the sink for one table that is held in memory, and checks the decoder's side of their contract. */
public final class Mirror {
    private final EventReader reader;
    private final TableDecoder decoder;
    private final Map<String, List<Object>> rows = new LinkedHashMap<>();
    private final List<String> changes = new ArrayList<>();
    private final List<String> notices = new ArrayList<>();
    private final List<Skip> skips = new ArrayList<>();
    private Schema schema;
    private Batch batch = new Batch(List.of());
    private int schemaChanges;

    public Mirror() {
        this(TableRules.DEFAULT, Limits.DEFAULT, null);
    }

    public Mirror(TableRules rules, Limits limits, BinaryFormat binary) {
        reader = new EventReader(limits, binary);
        decoder = new TableDecoder(rules, limits, (notice, field) -> notices.add((notice + " " + field).strip()));
    }

    /** Creates the table, or evolves it. */
    public Mirror use(Schema next) {
        rows.replaceAll((key, row) -> widen(row, next.fields()));
        schema = next;
        batch = new Batch(next.fields());
        decoder.use(next);
        return this;
    }

    /** Applies a record, or throws what the reader or the decoder throws. */
    public Mirror put(SinkRecord record) {
        Event event = reader.read(record);
        if (event.skip() != null) {
            skips.add(event.skip());
        } else if (event.truncates()) {
            rows.clear();
        } else {
            decode(event);
        }
        return this;
    }

    /** Null while there is no table. */
    public Schema schema() {
        return schema;
    }

    /** The rows by column name, in the order in which their keys came, with values as {@link Column#get} gives them. */
    public List<Map<String, Object>> rows() {
        List<Map<String, Object>> named = new ArrayList<>();
        for (List<Object> row : rows.values()) {
            Map<String, Object> values = new LinkedHashMap<>();
            IntStream.range(0, row.size())
                    .forEach(i -> values.put(schema.fields().get(i).name(), row.get(i)));
            named.add(values);
        }
        return named;
    }

    /** The rows, each as {@link #print} gives it. */
    public List<String> printedRows() {
        return rows.values().stream().map(Mirror::print).toList();
    }

    /** Every row that was decoded, such as {@code +I[1, 'a']}. */
    public List<String> changes() {
        return changes;
    }

    public List<String> notices() {
        return notices;
    }

    public List<Skip> skips() {
        return skips;
    }

    /** How often the decoder asked for a schema, the first included. */
    public int schemaChanges() {
        return schemaChanges;
    }

    /** A value with text in quotes, bytes in hex and a map's entries sorted. */
    public static String print(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Mirror::print).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> print(entry.getKey()) + "=" + print(entry.getValue()))
                    .sorted()
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        return value instanceof String ? "'" + value + "'" : String.valueOf(value);
    }

    private void decode(Event event) {
        Decoded outcome = untouchedUnlessRows(() -> decoder.decode(event, batch));
        if (outcome instanceof Decoded.NeedsSchema needs) {
            use(needs.schema());
            schemaChanges++;
            try {
                outcome = untouchedUnlessRows(() -> decoder.decode(event, batch));
            } catch (BadRecordException e) {
                throw new AssertionError("A bad record changed the schema", e);
            }
        }
        if (outcome instanceof Decoded.NeedsStoredRow needs) {
            Batch stored = new Batch(schema.fields());
            List<Object> row = rows.get(print(needs.key().row(0)));
            if (row != null) {
                stored.add(RowKind.INSERT, row.toArray());
            }
            outcome = untouchedUnlessRows(() -> decoder.decode(event, batch, stored));
        }
        if (outcome instanceof Decoded.Skipped skipped) {
            skips.add(skipped.why());
        } else {
            assertThat(outcome).isInstanceOf(Decoded.Rows.class);
            apply();
        }
    }

    private Decoded untouchedUnlessRows(Supplier<Decoded> step) {
        Decoded outcome = null;
        try {
            outcome = step.get();
            return outcome;
        } finally {
            boolean appended = outcome instanceof Decoded.Rows;
            boolean even = Arrays.stream(batch.columns()).allMatch(column -> column.size() == batch.size());
            if (!even || appended != batch.usedBytes() > 0) {
                throw new AssertionError("After " + outcome + " the batch has " + batch.usedBytes() + " bytes");
            }
        }
    }

    private void apply() {
        for (int i = 0; i < batch.size(); i++) {
            List<Object> row = batch.row(i);
            changes.add(batch.kind(i).symbol() + print(row));
            String key = schema.primaryKey().isEmpty()
                    ? "#" + changes.size()
                    : print(schema.primaryKey().stream()
                            .map(name -> row.get(schema.indexOf(name)))
                            .toList());
            if (batch.kind(i).retracts()) {
                assertThat(schema.primaryKey())
                        .as("the key of a table with retractions")
                        .isNotEmpty();
                rows.remove(key);
            } else {
                rows.put(key, row);
            }
        }
        batch.clear();
    }

    private static List<Object> widen(List<?> row, List<Field> fields) {
        List<Object> wider = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            wider.add(i < row.size() ? widen(row.get(i), fields.get(i).type()) : null);
        }
        return wider;
    }

    private static Object widen(Object value, DataType type) {
        if (value instanceof List<?> list) {
            return type.kind() == DataType.Kind.ROW
                    ? widen(list, type.fields())
                    : list.stream()
                            .map(element -> widen(element, type.fields().get(0).type()))
                            .toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> wider = new LinkedHashMap<>();
            map.forEach((key, mapped) -> wider.put(
                    widen(key, type.fields().get(0).type()),
                    widen(mapped, type.fields().get(1).type())));
            return wider;
        }
        if (!(value instanceof Number number)) {
            return value;
        }
        Column column = Column.of(type);
        column.appendObject(
                switch (type.kind()) {
                    case DOUBLE -> number.doubleValue();
                    case DECIMAL -> new BigDecimal(number.toString());
                    case VARCHAR -> new BigDecimal(number.toString()).toPlainString();
                    default -> number;
                });
        return column.get(0);
    }
}
