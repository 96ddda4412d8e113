package io.weir.store.internal.read;

import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Carries rows from the schema that stored them to another, matching fields by id. Thread-safe. */
public final class SchemaMapping {
    private final List<@Nullable Source> sources = new ArrayList<>();

    private record Source(int position, Cast cast) {}

    public SchemaMapping(List<Field> stored, List<Field> wanted) {
        Map<Integer, Integer> positions = new HashMap<>();
        for (int i = 0; i < stored.size(); i++) {
            positions.put(stored.get(i).id(), i);
        }
        for (Field field : wanted) {
            Integer position = positions.get(field.id());
            sources.add(
                    position == null
                            ? null
                            : new Source(
                                    position,
                                    Cast.of(field.name(), stored.get(position).type(), field.type())));
        }
    }

    /** Appends whole rows, with their kinds. */
    public void append(Batch stored, Batch into) {
        append(stored::column, 0, stored.size(), into::column);
        for (int row = 0; row < stored.size(); row++) {
            into.endRow(stored.kind(row));
        }
    }

    /** Appends stored rows {@code from} (included) to {@code to} (excluded). A field that they lack becomes null. */
    public void append(IntFunction<Column> stored, int from, int to, IntFunction<Column> into) {
        for (int i = 0; i < sources.size(); i++) {
            Source source = sources.get(i);
            Column target = into.apply(i);
            if (source != null) {
                source.cast.append(stored.apply(source.position), from, to, target);
            } else {
                for (int row = from; row < to; row++) {
                    target.appendNull();
                }
            }
        }
    }
}
