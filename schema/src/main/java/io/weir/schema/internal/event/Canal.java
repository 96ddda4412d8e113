package io.weir.schema.internal.event;

import io.weir.schema.internal.column.JsonText;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Understands Canal's flat messages, which hold many rows, every value as text, and MySQL's types. */
final class Canal {
    private static final int CACHED_CHARACTERS = 4 << 20;

    private final Limits limits;
    private final Map<String, Shape> shapes = new HashMap<>();
    private long cachedCharacters;

    Canal(Limits limits) {
        this.limits = limits;
    }

    /** False if the record is not Canal's. */
    boolean read(Event event) {
        Tape tape = event.tape();
        int ddl = event.field("isDdl");
        boolean described = tape.is(ddl, Token.BOOLEAN)
                || (tape.is(event.field("data"), Token.ARRAY)
                        && (event.field("mysqlType") != Tape.NONE || event.field("pkNames") != Tape.NONE));
        if (!described || !tape.is(event.field("type"), Token.TEXT)) {
            return false;
        }
        String type = event.text("type");
        if (type.equals("TRUNCATE")) {
            event.truncate();
        } else if (type.equals("QUERY") || (tape.is(ddl, Token.BOOLEAN) && tape.longValue(ddl) == 1)) {
            event.skipAs(Skip.SCHEMA_CHANGE);
        } else if (type.equals("TIDB_WATERMARK") || type.equals("MHEARTBEAT")) {
            event.skipAs(Skip.HEARTBEAT);
        } else {
            event.describe(Origin.CANAL, operation(type), shape(tape, event.field("mysqlType")));
            event.keyNamesAt(event.field("pkNames"));
            readRows(event);
        }
        return true;
    }

    private static Operation operation(String type) {
        return switch (type) {
            case "INSERT", "INIT" -> Operation.INSERT;
            case "UPDATE" -> Operation.UPDATE;
            case "DELETE" -> Operation.DELETE;
            default -> throw new BadRecordException("type", "Expected one of Canal's types: INSERT, UPDATE or DELETE.");
        };
    }

    private static void readRows(Event event) {
        Tape tape = event.tape();
        int data = event.field("data");
        int olds = event.field("old");
        if (!tape.is(data, Token.ARRAY) || tape.next(data) == data + 1) {
            throw notRows();
        }
        int old = tape.is(olds, Token.ARRAY) ? olds + 1 : Tape.NONE;
        for (int row = data + 1; row < tape.next(data); row = tape.next(row)) {
            if (!tape.is(row, Token.OBJECT)) {
                throw notRows();
            }
            if (event.operation() == Operation.DELETE) {
                event.addChange(row, Tape.NONE);
            } else if (event.operation() == Operation.UPDATE && old != Tape.NONE && old < tape.next(olds)) {
                event.addChange(OldRows.overlay(tape, row, old), row);
                old = tape.next(old);
            } else {
                event.addChange(Tape.NONE, row);
            }
        }
    }

    private static BadRecordException notRows() {
        return new BadRecordException("data", "Expected an array of one or more rows.");
    }

    private Shape shape(Tape tape, int types) {
        if (!tape.is(types, Token.OBJECT)) {
            return Shape.ANY;
        }
        String text = JsonText.of(tape, types, Shape.ANY, limits);
        Shape shape = shapes.get(text);
        if (shape == null) {
            cachedCharacters += text.length();
            if (cachedCharacters > CACHED_CHARACTERS) {
                shapes.clear();
                cachedCharacters = text.length();
            }
            shape = struct(tape, types);
            shapes.put(text, shape);
        }
        return shape;
    }

    private static Shape struct(Tape tape, int types) {
        List<Shape.Member> members = new ArrayList<>();
        for (int type = types + 1; type < tape.next(types); type = tape.next(type)) {
            members.add(new Shape.Member(tape.nameOf(type), MySqlTypes.shape(tape.text(type))));
        }
        members.sort(Comparator.comparing(Shape.Member::name));
        return Shape.struct(null, members);
    }
}
