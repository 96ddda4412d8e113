package io.weir.schema.internal.evolve;

import io.weir.schema.internal.column.Numbers;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.Cursor;
import io.weir.store.data.DataType;
import io.weir.store.data.DataType.Kind;
import io.weir.store.data.Field;
import io.weir.store.data.ListColumn;
import io.weir.store.data.LongColumn;
import io.weir.store.data.RowColumn;
import io.weir.store.data.Schema;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Guards the one widening that is exact for some values only: BIGINT to DOUBLE, when a column of whole numbers meets
 * its first fraction.
 */
public final class Promotions {
    /** Spares the table a scan for each further record with a fraction. */
    private final Set<String> refused = new HashSet<>();

    /**
     * Reads the columns that {@code wider} would promote.
     *
     * @throws BadRecordException if one holds a value that DOUBLE may not
     */
    public void vet(Schema current, Schema wider, Function<String, Cursor> scanColumn) {
        for (Field field : current.fields()) {
            DataType target = wider.field(field.name()).type();
            if (promotes(field.type(), target)) {
                String change = field.name() + " " + target;
                if (refused.contains(change) || !isExact(scanColumn.apply(field.name()), target)) {
                    refused.add(change);
                    throw new BadRecordException("A fraction would make this BIGINT a DOUBLE, but it holds a number"
                                    + " beyond 2^53, which would change.")
                            .within(field.name());
                }
            }
        }
    }

    private static boolean promotes(DataType from, DataType to) {
        return (from.kind() == Kind.BIGINT && to.kind() == Kind.DOUBLE)
                || IntStream.range(0, from.fields().size()).anyMatch(i -> promotes(part(from, i), part(to, i)));
    }

    private static boolean isExact(Cursor rows, DataType target) {
        try (rows) {
            Batch batch = new Batch(rows.fields());
            while (rows.next(batch)) {
                if (!isExact(batch.column(0), target)) {
                    return false;
                }
            }
            return true;
        }
    }

    private static boolean isExact(Column column, DataType target) {
        if (column instanceof ListColumn list) {
            return isExact(list.elements(), target.kind() == Kind.MAP ? target : part(target, 0));
        }
        if (column instanceof RowColumn row) {
            return IntStream.range(0, row.type().fields().size())
                    .allMatch(i -> isExact(row.member(i), part(target, i)));
        }
        return !promotes(column.type(), target)
                || Arrays.stream(((LongColumn) column).values(), 0, column.size())
                        .allMatch(value -> -Numbers.MAX_EXACT_DOUBLE <= value && value <= Numbers.MAX_EXACT_DOUBLE);
    }

    private static DataType part(DataType nested, int index) {
        return nested.fields().get(index).type();
    }
}
