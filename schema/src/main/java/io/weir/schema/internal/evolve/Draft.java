package io.weir.schema.internal.evolve;

import io.weir.schema.internal.column.ColumnWriter;
import io.weir.schema.internal.column.MapEntries;
import io.weir.schema.internal.column.Members;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import io.weir.store.data.DataType;
import io.weir.store.data.DataType.Kind;
import io.weir.store.data.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns while they grow to cover a record. Fields are added and types widened; nothing is dropped or moved.
 * A value that no widening would hold is left for the writing of the row to refuse.
 */
public final class Draft {
    private static final int MAX_NAME_LENGTH = 255;

    /** Paimon keeps these names for its own columns. */
    private static final Pattern RESERVED =
            Pattern.compile("_KEY_.*|_VALUE_KIND|_SEQUENCE_NUMBER|_LEVEL|_ROW_ID|rowkind", Pattern.DOTALL);

    private final Slot root = new Slot("", 0);
    private final Map<String, Field> declared = new LinkedHashMap<>();
    private final Set<String> ignored;
    private final Limits limits;
    private final ColumnWriter writer;
    private final boolean creating;
    private int columns;

    /**
     * Starts from the columns that the table has: none, if it is still to be created.
     *
     * @param declared columns whose types the user chose
     * @param ignored top-level fields that get no column unless they are declared
     */
    public Draft(List<Field> existing, List<Field> declared, Set<String> ignored, Limits limits, ColumnWriter writer) {
        this.ignored = ignored;
        this.limits = limits;
        this.writer = writer;
        this.creating = existing.isEmpty();
        this.columns = count(existing);
        root.nesting = Kind.ROW;
        existing.forEach(field -> root.add(new Slot(field, 1)));
        for (Field field : declared) {
            this.declared.put(Members.fold(field.name()), field);
            Slot slot = root.part(field.name());
            if (slot != null) {
                slot.pin(field.type());
            }
        }
    }

    /** Covers the fields that a row's schema has, whether or not they hold anything. */
    public void cover(Shape rowShape) {
        cover(root, rowShape);
        declared.values().forEach(field -> part(root, field.name()));
    }

    /** Covers the values of a row. */
    public void observe(Tape tape, int row, Shape rowShape) {
        observe(root, tape, row, rowShape);
    }

    /** Covers a column whose value comes from outside the row. */
    public void observe(String column, Tape tape, int node, Shape shape) {
        Slot slot = part(root, column);
        cover(slot, shape);
        observe(slot, tape, node, shape);
    }

    /** Adds a column that Weir fills, after all others, unless it is there. */
    public void append(String column, DataType type) {
        if (root.part(column) == null) {
            Slot slot = part(root, column);
            slot.scalar = slot.isNew() ? type : slot.scalar;
            slot.place = Slot.Place.LAST;
        }
    }

    /** Keeps a column's type from changing. */
    public void pin(String column) {
        Slot slot = root.part(column);
        if (slot != null) {
            slot.pinned = true;
        }
    }

    /** Makes a new integer column BIGINT, since it could not be widened once it is a key. */
    public void prepareKey(String column) {
        Slot slot = root.part(column);
        if (slot != null && slot.isNew() && slot.scalar != null && Widening.isInteger(slot.scalar)) {
            slot.scalar = DataType.BIGINT;
        }
    }

    /** The column with this name in any letter case; null if there is none, or if its type is unknown. */
    public @Nullable Field field(String column) {
        Slot slot = root.part(column);
        return slot == null ? null : slot.field();
    }

    public List<Field> fields() {
        return root.fields();
    }

    /** The type that a new column would get for a scalar; null if nothing tells it. */
    public static @Nullable DataType typeOf(Tape tape, int node, Shape shape) {
        if (shape.isKnown() || tape.isNull(node) || tape.token(node).isNested()) {
            return shape.type();
        }
        return Widening.infer(tape, node);
    }

    private void cover(Slot slot, Shape shape) {
        DataType type = shape.type();
        if (type != null) {
            if (slot.isUntyped()) {
                slot.scalar = type;
            } else if (slot.scalar != null && !slot.pinned) {
                slot.scalar = Widening.common(slot.scalar, type);
            }
        } else if (shape.isKnown() && nests(slot, nestingOf(shape))) {
            for (Shape.Member member : shape.members()) {
                if (!isIgnored(slot, member.name())) {
                    within(slot, member.name(), () -> cover(part(slot, member.name()), member.shape()));
                }
            }
        }
    }

    private void observe(Slot slot, Tape tape, int node, Shape shape) {
        if (tape.isNull(node)) {
            return;
        }
        if (shape.type() != null || !tape.token(node).isNested()) {
            observeScalar(slot, tape, node, shape);
        } else {
            observeNested(slot, tape, node, shape);
        }
    }

    private void observeNested(Slot slot, Tape tape, int node, Shape shape) {
        if (slot.nesting == Kind.MAP || (tape.is(node, Token.MAP) && nests(slot, Kind.MAP))) {
            observeMap(slot, tape, node, shape);
        } else if (tape.is(node, Token.MAP) && slot.nesting == Kind.ROW) {
            observeMembers(slot, tape, MapEntries.asObject(tape, node), shape);
        } else if (tape.is(node, Token.OBJECT) && nests(slot, Kind.ROW)) {
            observeMembers(slot, tape, node, shape);
        } else if (tape.is(node, Token.ARRAY) && nests(slot, Kind.ARRAY)) {
            for (int element = node + 1; element < tape.next(node); element = tape.next(element)) {
                observe(part(slot, "element"), tape, element, shape.element());
            }
        } else if (slot.isNew() && !shape.isKnown()) {
            slot.becomeScalar(DataType.STRING);
        }
    }

    private void observeMap(Slot slot, Tape tape, int map, Shape shape) {
        Slot keys = part(slot, "key");
        Slot values = part(slot, "value");
        MapEntries.forEach(tape, map, (key, value) -> {
            observe(keys, tape, key, shape.key());
            observe(values, tape, value, shape.mapped());
        });
    }

    private void observeMembers(Slot slot, Tape tape, int object, Shape shape) {
        for (int member = object + 1; member < tape.next(object); member = tape.next(member)) {
            String name = tape.nameOf(member);
            int node = member;
            if (!Members.isVoid(tape, node) && !isIgnored(slot, name)) {
                within(slot, name, () -> {
                    boolean unseen = slot.part(name) == null;
                    Slot part = part(slot, name);
                    part.place = unseen ? Slot.Place.INFERRED : part.place;
                    observe(part, tape, node, shape.member(name));
                });
            }
        }
    }

    private void observeScalar(Slot slot, Tape tape, int node, Shape shape) {
        DataType have = slot.scalar;
        if (slot.isUntyped()) {
            slot.scalar = typeOf(tape, node, shape);
        } else if (slot.isNew() && !shape.isKnown()) {
            slot.becomeScalar(have == null ? DataType.STRING : Widening.mix(have, Widening.infer(tape, node)));
        } else if (have != null && !slot.pinned && !writer.fits(tape, node, shape, have)) {
            slot.scalar = Widening.candidates(have, tape, node, shape).stream()
                    .filter(type -> writer.fits(tape, node, shape, type))
                    .findFirst()
                    .orElse(have);
        }
    }

    /** Whether a slot is nested in this way, as one without a type now becomes. */
    private static boolean nests(Slot slot, Kind kind) {
        if (slot.isUntyped()) {
            slot.nesting = kind;
        }
        return slot.nesting == kind;
    }

    private static Kind nestingOf(Shape shape) {
        return switch (shape.kind()) {
            case ARRAY -> Kind.ARRAY;
            case MAP -> Kind.MAP;
            default -> Kind.ROW;
        };
    }

    private boolean isIgnored(Slot parent, String name) {
        return parent.depth == 0 && ignored.contains(name) && parent.part(name) == null;
    }

    private Slot part(Slot parent, String name) {
        Slot part = parent.part(name);
        if (part != null) {
            return part;
        }
        if (parent.depth >= limits.depth()) {
            throw limits.tooDeep();
        }
        if (parent.nesting == Kind.ROW) {
            admit(name, parent.depth == 0);
        }
        Field field = parent.depth == 0 ? declared.get(Members.fold(name)) : null;
        if (field == null) {
            return parent.add(new Slot(name, parent.depth + 1));
        }
        // The rows that a table has already would be null in a new column.
        part = new Slot(creating ? field : field.withType(field.type().withNullable(true)), 1);
        part.pin(field.type());
        return parent.add(part);
    }

    private void admit(String name, boolean topLevel) {
        if (name.isEmpty()) {
            throw new BadRecordException("A field has an empty name. Rename it.");
        }
        if (topLevel && RESERVED.matcher(name).matches()) {
            throw new BadRecordException("The table format reserves this name. Rename the field.");
        }
        if (name.codePointCount(0, name.length()) > MAX_NAME_LENGTH) {
            throw new BadRecordException(
                    "The name is longer than %s characters. Rename the field.".formatted(MAX_NAME_LENGTH));
        }
        if (++columns > limits.columns()) {
            throw new BadRecordException(("The table would have more than %s columns. If these names are data, declare"
                            + " their parent as a MAP or a STRING in weir.columns; otherwise raise weir.limits.columns.")
                    .formatted(limits.columns()));
        }
    }

    /** Elements, keys and values have no names of their own in an error's path. */
    private static void within(Slot parent, String name, Runnable step) {
        try {
            step.run();
        } catch (BadRecordException e) {
            throw parent.nesting == Kind.ROW ? e.within(name) : e;
        }
    }

    private static int count(List<Field> members) {
        return members.stream().mapToInt(member -> 1 + below(member.type())).sum();
    }

    private static int below(DataType type) {
        return type.kind() == Kind.ROW
                ? count(type.fields())
                : type.fields().stream().mapToInt(part -> below(part.type())).sum();
    }
}
