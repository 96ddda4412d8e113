package io.weir.store.testing;

import io.weir.store.data.RowKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** A row of plain Java values that compare by content. Binary values are {@link Binary}. */
public record Row(RowKind kind, List<Object> values) {
    public Row {
        values = Collections.unmodifiableList(new ArrayList<>(values));
    }

    public static Row insert(Object... values) {
        return new Row(RowKind.INSERT, Arrays.asList(values));
    }

    public Row as(RowKind newKind) {
        return new Row(newKind, values);
    }

    public Row project(List<Integer> positions) {
        return new Row(kind, positions.stream().map(values::get).toList());
    }

    @Override
    public String toString() {
        return values.stream().map(String::valueOf).collect(Collectors.joining(",", kind.symbol() + "(", ")"));
    }
}
