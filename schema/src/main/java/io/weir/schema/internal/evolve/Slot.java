package io.weir.schema.internal.evolve;

import io.weir.schema.internal.column.Members;
import io.weir.store.data.DataType;
import io.weir.store.data.DataType.Kind;
import io.weir.store.data.Field;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A field of a {@link Draft}, whose type may be unknown so far, and may grow. */
final class Slot {
    /** Where a field goes among its siblings. */
    enum Place {
        /** In the order of the table, the record's schema and the declarations. */
        GIVEN,
        /** In the order of their names, since converters lose that of a record without a schema. */
        INFERRED,
        /** Weir's own columns. */
        LAST
    }

    /** The field as the table has it, or as it was declared; null if it is new. */
    private final @Nullable Field given;

    /** By folded name: the members of a ROW, or the element, key and value of an ARRAY or a MAP. */
    private final Map<String, Slot> parts = new LinkedHashMap<>();

    final String name;
    final int depth;
    /** ARRAY, MAP or ROW; null for a scalar. */
    @Nullable
    Kind nesting;

    @Nullable
    DataType scalar;
    /** Whether the type must stay, because it was declared or is a key's. Rows may still gain members. */
    boolean pinned;

    Place place = Place.GIVEN;

    Slot(String name, int depth) {
        this.given = null;
        this.name = name;
        this.depth = depth;
    }

    Slot(Field field, int depth) {
        this.given = field;
        this.name = field.name();
        this.depth = depth;
        if (field.type().isNested()) {
            nesting = field.type().kind();
            field.type().fields().forEach(part -> add(new Slot(part, depth + 1)));
            if (nesting == Kind.MAP) {
                // Paimon cannot read a map whose keys have changed their type.
                parts.values()
                        .iterator()
                        .next()
                        .pin(field.type().fields().get(0).type());
            }
        } else {
            scalar = field.type();
        }
    }

    boolean isNew() {
        return given == null;
    }

    boolean isUntyped() {
        return nesting == null && scalar == null;
    }

    @Nullable
    Slot part(String partName) {
        Slot exact = parts.get(partName);
        return exact != null ? exact : parts.get(Members.fold(partName));
    }

    /** Another engine may have made columns whose names differ only in case. Both stay. */
    Slot add(Slot part) {
        String folded = Members.fold(part.name);
        String key = parts.containsKey(folded) ? part.name : folded;
        parts.put(parts.containsKey(key) ? key + '\0' : key, part);
        return part;
    }

    void becomeScalar(DataType type) {
        nesting = null;
        parts.clear();
        scalar = type;
    }

    /** Pins the parts that {@code declared} covers. */
    void pin(DataType declared) {
        pinned = true;
        for (Field field : declared.fields()) {
            Slot part = part(field.name());
            if (part != null) {
                part.pin(field.type());
            }
        }
    }

    /** The parts whose types are known. */
    List<Field> fields() {
        return parts.values().stream()
                .sorted(Comparator.comparing((Slot part) -> part.place)
                        .thenComparing(part -> part.place == Place.INFERRED ? part.name : ""))
                .flatMap(part -> Stream.ofNullable(part.field()))
                .toList();
    }

    /** Null while nothing tells the type. */
    @Nullable
    Field field() {
        DataType type = nesting == null ? scalar : nested(nesting, fields());
        if (type == null) {
            return null;
        }
        return given == null
                ? Field.of(name, type)
                : given.withType(type.withNullable(given.type().nullable()));
    }

    private @Nullable DataType nested(Kind kind, List<Field> fields) {
        if (given != null) {
            return given.type().withFields(fields);
        }
        return switch (kind) {
            case ARRAY -> fields.isEmpty() ? null : DataType.array(fields.get(0).type());
            case MAP ->
                fields.size() < 2
                        ? null
                        : DataType.map(fields.get(0).type(), fields.get(1).type());
            default -> fields.isEmpty() ? null : DataType.row(fields);
        };
    }
}
