package io.weir.cli.internal.filter;

import io.weir.store.data.Batch;
import io.weir.store.data.Schema;
import java.util.List;

/** A condition in SQL's spelling and with its null logic, and the columns that a scan must read for it. */
public final class RowFilter {
    private final Condition condition;
    private final List<String> columns;

    RowFilter(Condition condition, List<String> columns) {
        this.condition = condition;
        this.columns = List.copyOf(columns);
    }

    /** The filter that accepts every row. */
    public static RowFilter all(List<String> shown) {
        return new RowFilter((rows, row) -> Truth.TRUE, shown);
    }

    /**
     * Reads a condition such as {@code total > 10 AND status IN ('paid', 'sent')}.
     *
     * @throws IllegalArgumentException if it is malformed or does not fit the schema
     */
    public static RowFilter parse(String text, Schema schema, List<String> shown) {
        return new FilterParser(text, schema, shown).parse();
    }

    /** The columns to show, followed by the others that the condition tests. */
    public List<String> columns() {
        return columns;
    }

    /** Whether the condition is true of a row in a batch of {@link #columns}. */
    public boolean accepts(Batch rows, int row) {
        return condition.test(rows, row) == Truth.TRUE;
    }
}
