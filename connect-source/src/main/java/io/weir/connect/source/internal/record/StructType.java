package io.weir.connect.source.internal.record;

import io.weir.store.data.Column;
import io.weir.store.data.Field;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** Columns, or the members of a ROW, as the last fields of a Connect struct. Thread-safe. */
final class StructType {
    private final Schema schema;
    private final ConnectType[] types;
    private final org.apache.kafka.connect.data.Field[] targets;

    /** Adds the fields to {@code struct}. Nested structs are named below {@code namespace}. */
    StructType(SchemaBuilder struct, List<Field> fields, String namespace) {
        types = new ConnectType[fields.size()];
        for (int i = 0; i < types.length; i++) {
            Field field = fields.get(i);
            types[i] = ConnectType.of(field.type(), namespace + "." + ConnectType.namePart(field.name()));
            struct.field(field.name(), types[i].schema());
        }
        schema = struct.build();
        targets = fields.stream()
                .map(field -> schema.field(field.name()))
                .toArray(org.apache.kafka.connect.data.Field[]::new);
    }

    Schema schema() {
        return schema;
    }

    Struct read(IntFunction<Column> columns, int row) {
        Struct struct = new Struct(schema);
        for (int i = 0; i < types.length; i++) {
            struct.put(targets[i], types[i].value(columns.apply(i), row));
        }
        return struct;
    }
}
