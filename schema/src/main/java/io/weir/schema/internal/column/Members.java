package io.weir.schema.internal.column;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import io.weir.store.data.Field;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Matches the members of an object to the fields of a row, by name in any letter case. Records mostly repeat the names
 * of the one before, in the same order, and then cost no lookup. One thread only.
 */
public final class Members {
    private static final int NO_FIELD = -1;
    private static final int SPARE_POSITIONS = 16;

    private final List<Field> fields;
    private final Set<String> ignored;
    private final Map<String, Integer> indexes = new HashMap<>();
    private final int[] nodes;
    private final Shape[] shapes;

    private Shape lastShape = Shape.ANY;
    private final @Nullable String[] lastNames;
    private final int[] lastIndexes;
    private final Shape[] lastShapes;

    /** Members named in {@code ignored} need no field. */
    public Members(List<Field> fields, Set<String> ignored) {
        this.fields = fields;
        this.ignored = ignored;
        for (int i = 0; i < fields.size(); i++) {
            indexes.putIfAbsent(fold(fields.get(i).name()), i);
        }
        for (int i = 0; i < fields.size(); i++) {
            indexes.put(fields.get(i).name(), i);
        }
        nodes = new int[fields.size()];
        shapes = new Shape[fields.size()];
        Arrays.fill(shapes, Shape.ANY);
        lastNames = new String[fields.size() + SPARE_POSITIONS];
        lastIndexes = new int[lastNames.length];
        lastShapes = new Shape[lastNames.length];
    }

    /** The spelling that all cases of a name share. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** The position of the field with this name, or -1. */
    public int indexOf(String name) {
        Integer exact = indexes.get(name);
        return exact != null ? exact : indexes.getOrDefault(fold(name), NO_FIELD);
    }

    /** The value that was matched to a field, or {@link Tape#NONE}. */
    public int node(int field) {
        return nodes[field];
    }

    public Shape shape(int field) {
        return shapes[field];
    }

    @SuppressWarnings("ReferenceEquality") // A store costs a GC barrier.
    public void set(int field, int node, Shape shape) {
        nodes[field] = node;
        if (shapes[field] != shape) {
            shapes[field] = shape;
        }
    }

    /**
     * Matches the members of an object, which may be absent.
     *
     * @param complete whether to refuse a member that holds something and has no field
     */
    @SuppressWarnings("ReferenceEquality") // Identity is the cheap test; a miss only costs a lookup.
    public void match(Tape tape, int object, Shape shape, boolean complete) {
        Arrays.fill(nodes, Tape.NONE);
        if (object == Tape.NONE) {
            return;
        }
        if (!tape.is(object, Token.OBJECT)) {
            throw Misfits.wrongKind(tape, object, "an object");
        }
        if (shape != lastShape) {
            lastShape = shape;
            Arrays.fill(lastNames, null);
        }
        int position = 0;
        for (int member = object + 1, end = tape.next(object); member < end; member = tape.next(member)) {
            String name = tape.nameOf(member);
            if (name != lastNames[position]) {
                lastNames[position] = name.length() > Tape.LONGEST_KEPT_NAME ? null : name;
                lastIndexes[position] = indexOf(name);
                lastShapes[position] = shape.member(name);
            }
            if (lastIndexes[position] != NO_FIELD) {
                assign(lastIndexes[position], member, lastShapes[position]);
            } else if (complete && !isVoid(tape, member) && !ignored.contains(name)) {
                throw new BadRecordException("The table has no such column, and its schema is fixed.").within(name);
            }
            position = Math.min(position + 1, lastNames.length - 1);
        }
    }

    private void assign(int field, int node, Shape shape) {
        if (nodes[field] != Tape.NONE) {
            throw new BadRecordException("The field appears twice. Names that differ only in case are the same column.")
                    .within(fields.get(field).name());
        }
        set(field, node, shape);
    }

    /** Whether a value holds no scalar, and so tells no type. */
    public static boolean isVoid(Tape tape, int node) {
        if (tape.isNull(node)) {
            return true;
        }
        for (int part = node; part < tape.next(node); part++) {
            if (!tape.isNull(part) && !tape.token(part).isNested()) {
                return false;
            }
        }
        return true;
    }
}
