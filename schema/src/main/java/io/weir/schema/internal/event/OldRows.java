package io.weir.schema.internal.event;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.util.HashSet;
import java.util.Set;

/** Rebuilds a row as it was, for Canal and Maxwell, which send only the old values of what changed. */
final class OldRows {
    private OldRows() {}

    /** Adds {@code row} with the members of {@code old} in place of its own. NONE if there is no {@code old}. */
    static int overlay(Tape tape, int row, int old) {
        if (tape.isNull(old) || !tape.is(row, Token.OBJECT)) {
            return Tape.NONE;
        }
        if (!tape.is(old, Token.OBJECT)) {
            throw new BadRecordException("old", "Expected an object with the values before the update.");
        }
        Set<String> changed = new HashSet<>();
        int before = tape.beginObject();
        for (int member = old + 1; member < tape.next(old); member = tape.next(member)) {
            changed.add(tape.nameOf(member));
            copyMember(tape, member);
        }
        for (int member = row + 1; member < tape.next(row); member = tape.next(member)) {
            if (!changed.contains(tape.nameOf(member))) {
                copyMember(tape, member);
            }
        }
        return tape.end(before);
    }

    private static void copyMember(Tape tape, int member) {
        tape.name(tape.nameOf(member));
        tape.copy(member);
    }
}
