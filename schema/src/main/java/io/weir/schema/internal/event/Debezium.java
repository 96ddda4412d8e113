package io.weir.schema.internal.event;

import io.weir.schema.internal.column.Numbers;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/** Understands Debezium's records: envelopes, flattened rows, and those that are not about rows. */
final class Debezium {
    private static final String DOCUMENT = "document";
    private static final Shape DOCUMENT_ROW = Shape.struct(null, List.of(new Shape.Member(DOCUMENT, Shape.STRING)));

    /** The rows of an outbox table may have these too, beside their payload. */
    private static final Set<String> NOTIFICATION_FIELDS =
            Set.of("id", "type", "aggregate_type", "additional_data", "timestamp");

    private final Placeholders placeholders;

    Debezium(Placeholders placeholders) {
        this.placeholders = placeholders;
    }

    /** False if the record is not an envelope, a row with markers, or one of the connector's own. */
    boolean read(Event event) {
        if (event.field("op") != Tape.NONE && isEnvelope(event)) {
            readEnvelope(event);
            return true;
        }
        if (event.field("__op") != Tape.NONE || event.field("__deleted") != Tape.NONE) {
            readMarkedRow(event);
            return true;
        }
        Skip skip = event.rootShape().name().isEmpty()
                ? skipByFields(event)
                : skipByName(event.rootShape().name());
        if (skip != null) {
            event.skipAs(skip);
        }
        return skip != null;
    }

    /** Reads a value that is the row itself. Only its schema's name or its headers show that Debezium sent it. */
    void readRow(Event event) {
        event.addChange(Tape.NONE, Event.ROOT);
        if (event.rootShape().name().endsWith(".Value")
                || hasDebeziumHeader(event.record().headers())) {
            event.describe(Origin.DEBEZIUM_ROW, Operation.INSERT, event.rootShape());
            placeholders.mark(event, Event.ROOT);
        }
    }

    private static boolean hasDebeziumHeader(Headers headers) {
        if (headers.isEmpty()) {
            return false;
        }
        for (Header header : headers) {
            if (header.key().startsWith("__debezium.")) {
                return true;
            }
        }
        return false;
    }

    /** A table's own columns may be called op, source and after, so a schema's names count for more than these. */
    private static boolean isEnvelope(Event event) {
        Tape tape = event.tape();
        Shape shape = event.rootShape();
        int source = event.field("source");
        boolean hasImage = event.field("before") != Tape.NONE || event.field("after") != Tape.NONE;
        if (!shape.name().isEmpty()) {
            return hasImage
                    && (shape.name().endsWith("Envelope")
                            || shape.member("source").name().startsWith("io.debezium."));
        }
        return tape.is(source, Token.OBJECT) && (hasImage || tape.member(source, "connector") != Tape.NONE);
    }

    private void readEnvelope(Event event) {
        String op = event.text("op");
        if (op.equals("t")) {
            event.truncate();
            return;
        }
        if (op.equals("m")) {
            event.skipAs(Skip.MESSAGE);
            return;
        }
        Tape tape = event.tape();
        Operation operation = operation("op", op);
        int before = operation == Operation.INSERT ? Tape.NONE : event.field("before");
        int after = operation == Operation.DELETE ? Tape.NONE : event.field("after");
        if (operation != Operation.DELETE && tape.isNull(after)) {
            throw new BadRecordException("after", "A create, a read or an update must carry the new row.");
        }
        if (!tape.is(before, Token.OBJECT) && !tape.is(after, Token.OBJECT) && isMongoDb(event)) {
            event.describe(Origin.DEBEZIUM_CHANGE, operation, DOCUMENT_ROW);
            event.addChange(documentRow(tape, before), documentRow(tape, after));
            return;
        }
        event.describe(
                Origin.DEBEZIUM_CHANGE, operation, event.rootShape().member(after == Tape.NONE ? "before" : "after"));
        event.addChange(before, after);
        if (!op.equals("r")) {
            placeholders.erase(tape, event.before(0));
            placeholders.mark(event, event.after(0));
        }
    }

    private static boolean isMongoDb(Event event) {
        Tape tape = event.tape();
        return tape.text(tape.member(event.field("source"), "connector")).equals("mongodb");
    }

    /** MongoDB's images are documents in extended JSON. They are kept whole, beside the key. */
    private static int documentRow(Tape tape, int document) {
        if (tape.isNull(document)) {
            return Tape.NONE;
        }
        int row = tape.beginObject();
        tape.name(DOCUMENT);
        tape.copy(document);
        return tape.end(row);
    }

    private void readMarkedRow(Event event) {
        String op = event.tape().isNull(event.field("__op")) ? "c" : event.text("__op");
        if (op.equals("t")) {
            event.truncate();
            return;
        }
        Operation operation = isMarkedDeleted(event) ? Operation.DELETE : operation("__op", op);
        event.describe(Origin.DEBEZIUM_CHANGE, operation, event.rootShape());
        if (operation == Operation.DELETE) {
            event.addChange(Event.ROOT, Tape.NONE);
            placeholders.erase(event.tape(), Event.ROOT);
        } else {
            event.addChange(Tape.NONE, Event.ROOT);
            placeholders.mark(event, op.equals("r") ? Tape.NONE : Event.ROOT);
        }
    }

    private static boolean isMarkedDeleted(Event event) {
        int deleted = event.field("__deleted");
        try {
            return !event.tape().isNull(deleted) && Numbers.toBoolean(event.tape(), deleted, Shape.ANY);
        } catch (BadRecordException e) {
            throw e.within("__deleted");
        }
    }

    private static Operation operation(String field, String op) {
        return switch (op) {
            case "c", "r" -> Operation.INSERT;
            case "u" -> Operation.UPDATE;
            case "d" -> Operation.DELETE;
            default -> throw new BadRecordException(field, "Expected one of Debezium's operations: c, r, u, d or t.");
        };
    }

    private static @Nullable Skip skipByName(String name) {
        if (!name.startsWith("io.debezium.")) {
            return null;
        }
        return switch (name.substring(name.lastIndexOf('.') + 1)) {
            case "Heartbeat" -> Skip.HEARTBEAT;
            case "TransactionMetadataValue" -> Skip.TRANSACTION;
            case "SchemaChangeValue" -> Skip.SCHEMA_CHANGE;
            case "MessageValue", "Notification" -> Skip.MESSAGE;
            default -> null;
        };
    }

    private static @Nullable Skip skipByFields(Event event) {
        Tape tape = event.tape();
        if (has(event, "data_collections", "status", "id", "event_count")) {
            return Skip.TRANSACTION;
        }
        if (has(event, "ddl", "databaseName") && tape.is(event.field("source"), Token.OBJECT)) {
            return Skip.SCHEMA_CHANGE;
        }
        if (has(event, "aggregate_type", "additional_data", "id", "type") && hasOnly(event, NOTIFICATION_FIELDS)) {
            return Skip.MESSAGE;
        }
        boolean onlyTime = event.field("ts_ms") == Event.ROOT + 1 && tape.next(Event.ROOT) == Event.ROOT + 2;
        boolean heartbeat = onlyTime
                && (event.record().originalTopic().startsWith("__debezium-heartbeat")
                        || !event.keyField("serverName").isAbsent());
        return heartbeat ? Skip.HEARTBEAT : null;
    }

    private static boolean hasOnly(Event event, Set<String> fields) {
        return fields.containsAll(new Value(Event.ROOT, Shape.ANY).names(event.tape()));
    }

    private static boolean has(Event event, String... fields) {
        for (String field : fields) {
            if (event.field(field) == Tape.NONE) {
                return false;
            }
        }
        return true;
    }
}
