package io.weir.schema.internal.event;

import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;

/** Understands Maxwell's records, which hold one row each and no types. */
final class Maxwell {
    private Maxwell() {}

    /** False if the record is not Maxwell's. */
    static boolean read(Event event) {
        if (!event.tape().is(event.field("database"), Token.TEXT)) {
            return false;
        }
        return switch (event.text("type")) {
            case "insert", "bootstrap-insert" -> readRow(event, Operation.INSERT);
            case "update" -> readRow(event, Operation.UPDATE);
            case "delete" -> readRow(event, Operation.DELETE);
            case "bootstrap-start", "bootstrap-complete" -> skip(event, Skip.TRANSACTION);
            case "table-create", "table-alter", "table-drop", "database-create", "database-alter", "database-drop" ->
                skip(event, Skip.SCHEMA_CHANGE);
            default -> false;
        };
    }

    private static boolean readRow(Event event, Operation operation) {
        Tape tape = event.tape();
        int data = event.field("data");
        if (!tape.is(data, Token.OBJECT) || !tape.is(event.field("table"), Token.TEXT)) {
            return false;
        }
        event.describe(Origin.MAXWELL, operation, event.rootShape().member("data"));
        event.keyNamesAt(event.field("primary_key_columns"));
        switch (operation) {
            case INSERT -> event.addChange(Tape.NONE, data);
            case UPDATE -> event.addChange(OldRows.overlay(tape, data, event.field("old")), data);
            case DELETE -> event.addChange(data, Tape.NONE);
        }
        return true;
    }

    private static boolean skip(Event event, Skip why) {
        event.skipAs(why);
        return true;
    }
}
