package io.weir.store.internal.merge;

import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import java.util.Arrays;

/** A list of rows in several batches, to be copied column by column. One thread only. */
public final class Selection {
    private final Batch[] sources;
    private final Column[] scratch;
    private int[] which = new int[16];
    private int[] rows = new int[16];
    private int size;

    public Selection(Batch... sources) {
        this.sources = sources;
        this.scratch = new Column[sources.length];
    }

    public void add(int source, int row) {
        if (size == rows.length) {
            which = Arrays.copyOf(which, 2 * size);
            rows = Arrays.copyOf(rows, 2 * size);
        }
        which[size] = source;
        rows[size++] = row;
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    /** Appends the rows with their kinds. {@code into} may lack the sources' last columns. */
    public void copyRows(Batch into) {
        for (int column = 0; column < into.fields().size(); column++) {
            for (int source = 0; source < sources.length; source++) {
                scratch[source] = sources[source].column(column);
            }
            copy(scratch, into.column(column));
        }
        for (int i = 0; i < size; i++) {
            into.endRow(sources[which[i]].kind(rows[i]));
        }
    }

    /** Appends whole records, where {@code source} holds the only batch. */
    public void copyInto(Records source, Records into) {
        if (isOneRange()) {
            into.appendRange(source, rows[0], rows[0] + size);
            return;
        }
        copyRows(into.rows());
        copy(new Column[] {source.keys()}, into.keys());
        copy(new Column[] {source.sequences()}, into.sequences());
    }

    /** Appends the same rows of columns that lie beside the sources, such as their keys. */
    public void copy(Column[] beside, Column into) {
        into.gather(beside, which, rows, size);
    }

    private boolean isOneRange() {
        int next = 0;
        while (next < size && rows[next] == rows[0] + next) {
            next++;
        }
        return size > 0 && next == size;
    }
}
