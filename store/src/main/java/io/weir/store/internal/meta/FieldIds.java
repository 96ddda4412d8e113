package io.weir.store.internal.meta;

import io.weir.store.data.DataType;
import io.weir.store.data.Field;

/** Hands out field ids as Paimon does: a column, then its members. Elements, map keys and map values have none. */
final class FieldIds {
    private int highest;

    FieldIds(int highest) {
        this.highest = highest;
    }

    int highest() {
        return highest;
    }

    Field assign(Field field) {
        int id = ++highest;
        return new Field(id, field.name(), assignWithin(field.type()));
    }

    private DataType assignWithin(DataType type) {
        boolean named = type.kind() == DataType.Kind.ROW;
        return type.withFields(type.fields().stream()
                .map(field -> named ? assign(field) : Field.of(field.name(), assignWithin(field.type())))
                .toList());
    }
}
