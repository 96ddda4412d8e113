package io.weir.schema.internal.event;

import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A node of a tape, with its shape. */
public record Value(int node, Shape shape) {
    public static final Value ABSENT = new Value(Tape.NONE, Shape.ANY);

    public boolean isAbsent() {
        return node == Tape.NONE;
    }

    /** The member with this name, in the same letter case if there is one, or else in any. */
    public Value member(Tape tape, String name) {
        int found = tape.member(node, name);
        if (found == Tape.NONE && tape.is(node, Token.OBJECT)) {
            for (int member = node + 1; member < tape.next(node); member = tape.next(member)) {
                found = tape.nameOf(member).equalsIgnoreCase(name) ? member : found;
            }
        }
        return found == Tape.NONE ? ABSENT : new Value(found, shape.member(tape.nameOf(found)));
    }

    /** The member with this literal name, or else the one that it reaches as a dotted path. */
    public Value find(Tape tape, String path) {
        Value found = member(tape, path);
        for (int dot = path.indexOf('.'); found.isAbsent() && dot >= 0; dot = path.indexOf('.', dot + 1)) {
            Value parent = member(tape, path.substring(0, dot));
            found = parent.isAbsent() ? ABSENT : parent.find(tape, path.substring(dot + 1));
        }
        return found;
    }

    /** The names of an object's members: in their schema's order, or sorted, since converters lose any other. */
    public List<String> names(Tape tape) {
        List<String> names = new ArrayList<>();
        if (tape.is(node, Token.OBJECT)) {
            for (int member = node + 1; member < tape.next(node); member = tape.next(member)) {
                names.add(tape.nameOf(member));
            }
        }
        if (shape.kind() != Shape.Kind.STRUCT) {
            Collections.sort(names);
        }
        return names;
    }
}
