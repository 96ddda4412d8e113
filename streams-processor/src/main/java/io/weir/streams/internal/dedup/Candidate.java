package io.weir.streams.internal.dedup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.store.api.RowEncoder;
import io.weir.store.api.TimeWindow;
import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.LongColumn;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import io.weir.streams.internal.row.Mapping;
import io.weir.streams.internal.row.Values;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The record in hand, as a row of the table with its key and event time. Reused. One thread only. */
final class Candidate<V> {
    private final Layout layout;
    private final Window window;
    private final Labels labels;
    private final Mapping.Writer<V> writer;
    private final RowEncoder encoder;
    private final Batch row;
    /** The columns that the value does not fill, or that Weir fills even so. */
    private final int[] ownColumns;

    private final boolean valueHasTime;

    private final BytesColumn key = (BytesColumn) Column.of(DataType.BYTES);
    private final int task;
    private long time;
    private long labelPeriod = Long.MIN_VALUE;
    private byte[] label = new byte[0];

    Candidate(Layout layout, TableDesign<V> design, int task) {
        this.layout = layout;
        this.task = task;
        window = design.window();
        labels = new Labels(window);
        Schema schema = layout.table().schema();
        List<String> names = design.values().names();
        row = new Batch(schema.fields());
        encoder = layout.table().rowEncoder();
        Column[] ofValue =
                names.stream().map(name -> row.column(schema.indexOf(name))).toArray(Column[]::new);
        writer = design.mapping().writer(schema.select(names), ofValue);
        IntPredicate isInValue = column -> names.contains(schema.names().get(column));
        ownColumns = IntStream.range(0, schema.fields().size())
                .filter(column -> column == layout.partition() || column == layout.task() || !isInValue.test(column))
                .toArray();
        valueHasTime = layout.time() >= 0 && isInValue.test(layout.time());
    }

    /**
     * Takes the next record. A row that passes here can be archived.
     *
     * @throws IllegalArgumentException saying why the table cannot hold it
     */
    void set(@Nullable V recordValue, long recordTime) {
        if (recordValue == null) {
            throw new IllegalArgumentException("Its value is null.");
        }
        row.clear();
        key.clear();
        writer.append(recordValue);
        time = eventTime(recordTime);
        for (int column : ownColumns) {
            fill(column, row.column(column));
        }
        row.endRow(RowKind.INSERT);
        try {
            layout.table().check(row, 0);
        } catch (WeirException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        encoder.appendKey(row, 0, key);
    }

    /** It has one row. */
    BytesColumn key() {
        return key;
    }

    /** It has one row. */
    Batch row() {
        return row;
    }

    long time() {
        return time;
    }

    int bucket() {
        return layout.fixedBuckets() == 0 ? task : encoder.bucket(row, 0, layout.fixedBuckets());
    }

    /** The task that a repartition sends it to. */
    int owner(int tasks) {
        return layout.fixedBuckets() == 0 ? encoder.bucket(row, 0, tasks) : layout.taskOf(bucket(), tasks);
    }

    ByteBuffer encoded() {
        return encoder.encode(row, 0);
    }

    private long eventTime(long recordTime) {
        long millis = recordTime;
        if (valueHasTime) {
            Column column = row.column(layout.time());
            if (column.isNull(0) && window.time() != null) {
                throw new IllegalArgumentException("Its time field %s is null."
                        .formatted(row.fields().get(layout.time()).name()));
            }
            millis = column.isNull(0) ? recordTime : TimeWindow.millis(column, 0);
        }
        if (!TimeWindow.accepts(millis)) {
            throw new IllegalArgumentException("Its event time, in milliseconds, is outside the years 1 to 9999.");
        }
        return millis;
    }

    private void fill(int index, Column into) {
        into.clear();
        if (index == layout.partition()) {
            long period = window.period(time);
            if (period != labelPeriod) {
                label = labels.of(period).getBytes(UTF_8);
                labelPeriod = period;
            }
            ((BytesColumn) into).append(label, 0, label.length);
        } else if (index == layout.task()) {
            ((LongColumn) into).append(task);
        } else if (index != layout.time()) {
            into.appendNull();
        } else if (into.type().precision() == 3) {
            ((LongColumn) into).append(time);
        } else {
            Values.append(time, into);
        }
    }
}
