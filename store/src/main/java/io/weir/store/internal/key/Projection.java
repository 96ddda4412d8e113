package io.weir.store.internal.key;

import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import java.util.Arrays;
import java.util.List;

/** Picks named columns out of batches of one layout. Thread-safe. */
public final class Projection {
    private final int[] positions;

    public Projection(List<Field> layout, List<Field> picked) {
        List<String> names = layout.stream().map(Field::name).toList();
        positions =
                picked.stream().mapToInt(field -> names.indexOf(field.name())).toArray();
    }

    public Column[] of(Batch batch) {
        Column[] columns = new Column[positions.length];
        Arrays.setAll(columns, i -> batch.column(positions[i]));
        return columns;
    }
}
