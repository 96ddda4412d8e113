package io.weir.schema.internal.table;

import io.weir.schema.internal.column.Notice;
import io.weir.schema.internal.event.Event;
import io.weir.schema.internal.event.Operation;
import io.weir.schema.internal.event.Origin;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.LongColumn;
import io.weir.store.data.Schema;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Finds the change events whose rows a table tells apart in another way than their source. One thread only. */
final class KeyDoubts {
    private final List<String> key;
    private final BiConsumer<Notice, String> notices;
    private Shape coveringKey = Shape.ANY;
    private String sourceTable = "";
    private boolean told;

    KeyDoubts(Schema schema, BiConsumer<Notice, String> notices) {
        this.key = schema.primaryKey();
        this.notices = notices;
    }

    /** Whether the event is a delete whose old row may hold fillers in the table's key. */
    boolean isDoubtfulDelete(Event event) {
        return event.operation() == Operation.DELETE && !unsentColumns(event).isEmpty();
    }

    /** A column of a doubtful delete's key that holds what Debezium fills in: zero, empty text or the epoch. */
    Optional<String> filledColumn(Event event, Batch deleted) {
        return unsentColumns(event).stream()
                .filter(column -> isFiller(deleted.column(key.indexOf(column))))
                .findFirst();
    }

    static BadRecordException filled(String column) {
        return new BadRecordException("The delete matches no row, and this part of the table's key seems to be missing"
                        + " from it, as it is not in the source's key. Use REPLICA IDENTITY FULL.")
                .within(column);
    }

    /** Gives at most one notice for all events. */
    void inspect(Event event) {
        if (told || event.origin() == Origin.PLAIN) {
            return;
        }
        if (!event.origin().isDebezium()) {
            inspectSourceTable(event);
        } else if (key.isEmpty()) {
            if (event.record().key() != null) {
                tell(Notice.KEY_UNUSED, "");
            }
        } else if (event.operation() == Operation.UPDATE && event.before(0) == Tape.NONE) {
            unsentColumns(event).stream().findFirst().ifPresent(column -> tell(Notice.OLD_KEY_UNKNOWN, column));
        }
    }

    /** Canal and Maxwell send all tables to one topic unless they are told otherwise. */
    private void inspectSourceTable(Event event) {
        String table = event.sourceTable();
        if (!sourceTable.isEmpty() && !sourceTable.equals(table)) {
            tell(Notice.TABLES_MERGED, "table");
        }
        sourceTable = table;
    }

    private void tell(Notice notice, String field) {
        told = true;
        notices.accept(notice, field);
    }

    /** The columns of the table's key whose old values the source need not send. */
    private List<String> unsentColumns(Event event) {
        if (!event.mayOmitOldValues()) {
            return List.of();
        }
        try {
            Shape shape = event.key().shape();
            if (shape.isKnown() && shape.equals(coveringKey)) {
                return List.of();
            }
            List<String> sent = event.sourceKey();
            List<String> unsent = key.stream()
                    .filter(column -> !sent.isEmpty() && sent.stream().noneMatch(column::equalsIgnoreCase))
                    .toList();
            coveringKey = unsent.isEmpty() ? shape : Shape.ANY;
            return unsent;
        } catch (BadRecordException unreadable) {
            return List.of(); // With a key of its own, the table does not need the record's.
        }
    }

    private static boolean isFiller(Column value) {
        if (value instanceof LongColumn numbers) {
            return numbers.values()[0] == 0;
        }
        Object object = value.get(0);
        if (object instanceof BigDecimal decimal) {
            return decimal.signum() == 0;
        }
        return (value instanceof BytesColumn bytes && bytes.length(0) == 0)
                || String.valueOf(object).startsWith("1970");
    }
}
