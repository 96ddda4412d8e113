package io.weir.store.internal.file.parquet;

import io.weir.store.api.WeirException;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.ListColumn;
import io.weir.store.data.LongColumn;
import java.util.Arrays;

/** Flattens rows into one leaf's entries: their levels, and the values that are not null. */
final class Shredder {
    private static final byte[] ZEROS = new byte[Wide.DECIMAL_BYTES];

    private final LongColumn longs = (LongColumn) Column.of(DataType.BIGINT);
    private final BytesColumn bytes = (BytesColumn) Column.of(DataType.BYTES);
    private int[] definitions = new int[64];
    private int[] repetitions = new int[64];
    private int[] valueRows = new int[64];
    private int entries;
    private int values;

    /** Returns the values, in a column that is valid until the next call. */
    Column shred(Leaf leaf, Column top, int from, int to) {
        Step[] path = leaf.path().toArray(new Step[0]);
        Column[] columns = leaf.columns(top);
        entries = 0;
        values = 0;
        for (int row = from; row < to; row++) {
            visit(path, columns, 0, row, 0);
        }
        Column source = columns[columns.length - 1];
        return source instanceof LongColumn numbers ? gather(numbers) : gather((BytesColumn) source);
    }

    int entries() {
        return entries;
    }

    int[] definitions() {
        return definitions;
    }

    int[] repetitions() {
        return repetitions;
    }

    long retainedBytes() {
        return 12L * definitions.length + Columns.retainedBytes(longs) + Columns.retainedBytes(bytes);
    }

    private void visit(Step[] path, Column[] columns, int level, int row, int repetition) {
        Step step = path[level];
        if (step.type().nullable() && columns[level].isNull(row)) {
            addNull(step, repetition);
        } else if (level == path.length - 1) {
            add(step.defined(), repetition);
            valueRows[values++] = row;
        } else if (columns[level] instanceof ListColumn list) {
            int start = list.offsets()[row];
            int end = list.offsets()[row + 1];
            if (start == end) {
                add(step.defined(), repetition);
            }
            for (int element = start; element < end; element++) {
                visit(path, columns, level + 1, element, element == start ? repetition : step.depth() + 1);
            }
        } else {
            visit(path, columns, level + 1, row, repetition);
        }
    }

    private void addNull(Step step, int repetition) {
        if (!step.optional()) {
            throw new WeirException(
                    WeirException.Kind.INVALID, "Cannot store a MAP with a null key in Parquet. Drop such entries.");
        }
        add(step.defined() - 1, repetition);
    }

    private void add(int definition, int repetition) {
        if (entries == definitions.length) {
            definitions = Arrays.copyOf(definitions, 2 * entries);
            repetitions = Arrays.copyOf(repetitions, 2 * entries);
            valueRows = Arrays.copyOf(valueRows, 2 * entries);
        }
        definitions[entries] = definition;
        repetitions[entries++] = repetition;
    }

    private Column gather(LongColumn source) {
        longs.clear();
        long[] into = longs.extend(values);
        for (int i = 0; i < values; i++) {
            into[i] = source.getLong(valueRows[i]);
        }
        return longs;
    }

    private Column gather(BytesColumn source) {
        bytes.clear();
        int wideLength = Wide.length(source.type());
        for (int i = 0; i < values; i++) {
            int row = valueRows[i];
            if (source.length(row) == 0) {
                // A null in a NOT NULL column has no bytes, and stands for zero.
                bytes.append(ZEROS, 0, wideLength);
            } else {
                bytes.append(source.bytes(), source.start(row), source.length(row));
            }
        }
        return bytes;
    }
}
