package io.weir.store.internal.file.parquet;

import io.weir.store.api.WeirException;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.ListColumn;
import io.weir.store.data.LongColumn;
import io.weir.store.internal.memory.Footprint;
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
        if (leaf.path().size() == 1
                && leaf.last().optional()
                && leaf.last().type().nullable()) {
            return shredFlat(top, from, to);
        }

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
        return 12L * definitions.length + Footprint.of(longs) + Footprint.of(bytes);
    }

    /** A top-level column needs no walk: its levels are its null flags. */
    private Column shredFlat(Column column, int from, int to) {
        entries = to - from;
        reserve(entries);
        Arrays.fill(definitions, 0, entries, 1);
        for (int row = column.nextNull(from); row >= 0 && row < to; row = column.nextNull(row + 1)) {
            definitions[row - from] = 0;
        }
        return column instanceof LongColumn numbers ? dropNulls(numbers, from) : dropNulls((BytesColumn) column, from);
    }

    private Column dropNulls(LongColumn source, int from) {
        longs.clear();
        long[] into = longs.extend(entries);
        int count = 0;
        for (int i = 0; i < entries; i++) {
            into[count] = source.getLong(from + i);
            count += definitions[i];
        }
        longs.truncate(count);
        return longs;
    }

    /** A null holds no bytes, so only the offsets change. */
    private Column dropNulls(BytesColumn source, int from) {
        int start = source.start(from);
        int length = source.start(from + entries) - start;
        bytes.clear();
        bytes.reserve(entries, length);
        System.arraycopy(source.bytes(), start, bytes.bytes(), 0, length);

        int[] ends = bytes.offsets();
        int count = 0;
        for (int i = 0; i < entries; i++) {
            ends[count + 1] = source.start(from + i + 1) - start;
            count += definitions[i];
        }
        bytes.advance(count);
        return bytes;
    }

    private void reserve(int count) {
        if (count > definitions.length) {
            int capacity = Math.max(count, 2 * definitions.length);
            definitions = Arrays.copyOf(definitions, capacity);
            repetitions = Arrays.copyOf(repetitions, capacity);
            valueRows = Arrays.copyOf(valueRows, capacity);
        }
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
        reserve(entries + 1);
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
