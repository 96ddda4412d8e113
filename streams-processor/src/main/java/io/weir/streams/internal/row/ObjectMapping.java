package io.weir.streams.internal.row;

import io.weir.store.data.Column;
import io.weir.store.data.Field;
import java.time.DateTimeException;
import java.util.List;

/** Maps objects whose type is a ROW. */
public record ObjectMapping<V>(ValueType row) implements Mapping<V> {
    @Override
    public List<Field> fields() {
        return row.type().fields();
    }

    @Override
    public Writer<V> writer(List<Field> stored, Column[] into) {
        return value -> {
            ValueType.Members members = (ValueType.Members) row.convert().apply(value);
            for (int i = 0; i < stored.size(); i++) {
                String name = stored.get(i).name();
                try {
                    Values.append(members.get(name), into[i]);
                } catch (IllegalArgumentException | ClassCastException | ArithmeticException e) {
                    throw new IllegalArgumentException("Field %s: %s".formatted(name, e.getMessage()), e);
                } catch (DateTimeException e) {
                    throw new IllegalArgumentException("Field %s: The time is out of range.".formatted(name), e);
                }
            }
        };
    }
}
