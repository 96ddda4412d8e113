package io.weir.cli.internal.filter;

import io.weir.store.data.Batch;
import io.weir.store.data.Field;
import org.jspecify.annotations.Nullable;

/** One side of a comparison. */
sealed interface Operand {
    /** Gives this operand's values, for a comparison with {@code column}. */
    Source against(Field column);

    /** Yields a value for each row. */
    @FunctionalInterface
    interface Source {
        @Nullable
        Object get(Batch rows, int row);
    }

    /** A column, at {@code index} of the batches that are tested. */
    record ColumnRef(Field field, int index) implements Operand {
        @Nullable
        Object get(Batch rows, int row) {
            return rows.column(index).get(row);
        }

        @Override
        public Source against(Field column) {
            if (Domain.of(field) != Domain.of(column)) {
                throw new IllegalArgumentException("Cannot compare %s with %s.".formatted(column, field));
            }
            return this::get;
        }
    }

    /** A constant, or NULL. It has no type until it meets a column. */
    record Literal(@Nullable String text) implements Operand {
        @Override
        public Source against(Field column) {
            Object value = text == null ? null : Domain.of(column).literal(column, text);
            return (rows, row) -> value;
        }
    }
}
