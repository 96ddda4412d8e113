package io.weir.schema.internal.column;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.util.HashSet;
import java.util.Set;

/** Walks a map in any of its spellings: keys and values by turns, an object, or an array of pairs. */
public final class MapEntries {
    /** Receives the nodes of one entry. */
    @FunctionalInterface
    public interface Visitor {
        void visit(int key, int value);
    }

    private MapEntries() {}

    public static void forEach(Tape tape, int map, Visitor visitor) {
        switch (tape.token(map)) {
            case MAP -> {
                for (int key = map + 1; key < tape.next(map); key = tape.next(tape.next(key))) {
                    visitor.visit(key, tape.next(key));
                }
            }
            case OBJECT -> members(tape, map, visitor);
            case ARRAY -> pairs(tape, map, visitor);
            default -> throw Misfits.wrongKind(tape, map, "a map");
        }
    }

    /** Adds a map whose keys are text again, as an object. */
    public static int asObject(Tape tape, int map) {
        int object = tape.beginObject();
        forEach(tape, map, (key, value) -> {
            if (!tape.is(key, Token.TEXT)) {
                throw Misfits.wrongKind(tape, key, "text as the keys of the map");
            }
            tape.name(tape.string(key));
            tape.copy(value);
        });
        return tape.end(object);
    }

    private static void members(Tape tape, int object, Visitor visitor) {
        Set<String> seen = new HashSet<>();
        for (int member = object + 1; member < tape.next(object); member = tape.next(member)) {
            if (!seen.add(tape.nameOf(member))) {
                throw new BadRecordException("The map has the same key twice.");
            }
            int key = tape.copy(Token.TEXT, tape.nameOf(member));
            visitor.visit(key, member);
            tape.rewind(key);
        }
    }

    private static void pairs(Tape tape, int array, Visitor visitor) {
        for (int pair = array + 1; pair < tape.next(array); pair = tape.next(pair)) {
            int end = tape.next(pair);
            int key = pair + 1;
            if (!tape.is(pair, Token.ARRAY)
                    || key == end
                    || tape.next(key) == end
                    || tape.next(tape.next(key)) != end) {
                throw Misfits.wrongKind(tape, array, "a map");
            }
            visitor.visit(key, tape.next(key));
        }
    }
}
