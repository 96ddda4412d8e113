package io.weir.streams.internal.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.schema.internal.table.JsonRows;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Parses JSON straight into columns. */
public record JsonMapping<V>(List<Field> fields, Function<V, byte[]> toBytes) implements Mapping<V> {
    /** Refuses half of a surrogate pair, which the encoder would turn into a question mark. */
    public static byte[] utf8(String text) {
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw new IllegalArgumentException("The text is not valid Unicode.");
        }
        return text.getBytes(UTF_8);
    }

    @Override
    public Writer<V> writer(List<Field> stored, Column[] into) {
        JsonRows rows = JsonRows.ignoringOthers(new Schema(stored, List.of(), List.of()));
        IntFunction<Column> columns = index -> into[index];
        return value -> {
            byte[] json = toBytes.apply(value);
            try {
                rows.appendValues(json, 0, json.length, columns);
            } catch (BadRecordException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        };
    }
}
