package io.weir.schema.internal.table;

import io.weir.schema.internal.column.ColumnWriter;
import io.weir.schema.internal.column.Notice;
import io.weir.schema.internal.event.Event;
import io.weir.schema.internal.event.Operation;
import io.weir.schema.internal.event.Skip;
import io.weir.schema.internal.event.Value;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.store.data.Batch;
import io.weir.store.data.Schema;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decodes events into the rows of one table, and says what the table needs for them. It never touches the table itself.
 * A record is decoded whole or not at all. One thread only.
 */
public final class TableDecoder {
    private static final Decoded ROWS = new Decoded.Rows();
    private static final Decoded IGNORED = new Decoded.Skipped(Skip.IGNORED_DELETE);
    private static final int REMEMBERED_SHAPES = 64;

    private final TableRules rules;
    private final Limits limits;
    private final BiConsumer<Notice, String> notices;
    private final ColumnWriter writer;
    private final SchemaPlanner planner;
    private final MovedRows movedRows = new MovedRows();
    /** The shapes that ask nothing more of the schema, whatever their values may. */
    private final Set<Shape> covered = Collections.newSetFromMap(new IdentityHashMap<>());

    private @Nullable Schema schema;
    /** Null while the table lacks a column that Weir is to fill. */
    private @Nullable ChangeWriter changes;

    private @Nullable KeyDoubts doubts;
    private boolean toldOfMissingTypes;

    /** {@code notices} is told of each notice about a decoded record, and of its column. */
    public TableDecoder(TableRules rules, Limits limits, BiConsumer<Notice, String> notices) {
        this.rules = rules;
        this.limits = limits;
        this.notices = notices;
        this.writer = new ColumnWriter(limits, rules.epochUnit());
        this.planner = new SchemaPlanner(rules, limits, writer);
    }

    /** Sets the table's schema. Until the first call, there is no table. */
    public void use(Schema tableSchema) {
        schema = tableSchema;
        changes = lackingColumn(tableSchema).isPresent() ? null : new ChangeWriter(tableSchema, rules, limits, writer);
        doubts = new KeyDoubts(tableSchema, notices);
        covered.clear();
    }

    /**
     * Appends the rows of an event, which must be neither skipped nor a truncation.
     *
     * @param into has the fields of the table's schema, if there is a table
     * @throws BadRecordException if the record cannot be stored; the batch is then as it was
     */
    public Decoded decode(Event event, Batch into) {
        return decodeWith(event, into, null);
    }

    /** Answers {@link Decoded.NeedsStoredRow}: {@code stored} holds that row in the table's schema, or is empty. */
    public Decoded decode(Event event, Batch into, Batch stored) {
        return decodeWith(event, into, stored);
    }

    private Decoded decodeWith(Event event, Batch into, @Nullable Batch stored) {
        if (event.changes() == 0) {
            throw new IllegalArgumentException("The event has no rows.");
        }
        if (schema == null) {
            boolean deletesNothing = event.operation() == Operation.DELETE
                    && (event.firstRow().isAbsent() || rules.retractions() == Retractions.NONE);
            return deletesNothing ? IGNORED : propose(event, planner.first(event));
        }
        planner.checkKey(event, schema);
        if (changes == null) {
            return evolve(event, schema, lacks(lackingColumn(schema).orElseThrow()));
        }
        if (changes.ignores(event)) {
            return IGNORED;
        }
        Schema wider = widerForShape(event, schema);
        if (wider != null) {
            return propose(event, wider);
        }
        Decoded.NeedsStoredRow proof = proofOfKey(event, changes, stored);
        return proof != null ? proof : append(event, schema, changes, into, stored);
    }

    private Decoded append(Event event, Schema current, ChangeWriter table, Batch into, @Nullable Batch stored) {
        int size = into.size();
        try {
            table.append(event, stored, into);
        } catch (BadRecordException misfit) {
            return evolve(event, current, misfit);
        }
        boolean needsStored = table.isUpdatable() && (event.hasUnchanged() || event.changesKey());
        return needsStored ? withStoredRow(event, table, into, size, stored) : decoded(event);
    }

    /** A delete whose key looks filled in would miss its row, so it must find one. Null if there is nothing to ask. */
    private Decoded.@Nullable NeedsStoredRow proofOfKey(Event event, ChangeWriter table, @Nullable Batch stored) {
        KeyDoubts keys = Objects.requireNonNull(doubts);
        keys.inspect(event);
        if (!table.isUpdatable() || !keys.isDoubtfulDelete(event) || (stored != null && stored.size() > 0)) {
            return null;
        }
        Batch key = table.key(event, Value.ABSENT);
        Optional<String> filled = keys.filledColumn(event, key);
        if (filled.isPresent() && stored != null) {
            throw KeyDoubts.filled(filled.get());
        }
        return filled.isPresent() ? new Decoded.NeedsStoredRow(key, false) : null;
    }

    /** Looks at each shape once. Null if the schema will do. */
    private @Nullable Schema widerForShape(Event event, Schema current) {
        if (covered.contains(event.rowShape()) || event.firstRow().isAbsent()) {
            return null;
        }

        Schema wider = rules.evolution() ? planner.wider(event, current) : current;
        if (!wider.equals(current)) {
            return wider;
        }
        if (covered.size() >= REMEMBERED_SHAPES) {
            covered.clear();
        }
        covered.add(event.rowShape());
        return null;
    }

    private Decoded evolve(Event event, Schema current, BadRecordException misfit) {
        Schema wider = rules.evolution() ? planner.wider(event, current) : current;
        if (wider.equals(current)) {
            throw misfit;
        }
        return propose(event, wider);
    }

    /** Tries the record first, since a bad record must not change a schema. */
    private Decoded propose(Event event, Schema proposal) {
        ChangeWriter trial = new ChangeWriter(proposal, rules, limits, writer);
        if (trial.ignores(event)) {
            return IGNORED;
        }
        trial.append(event, null, new Batch(proposal.fields()));
        return new Decoded.NeedsSchema(proposal);
    }

    /** The rows that were appended from {@code size} on stand only if they were made with the right stored row. */
    private Decoded withStoredRow(Event event, ChangeWriter table, Batch into, int size, @Nullable Batch stored) {
        into.truncate(size);
        Batch otherKey = otherKey(event, table);
        if (otherKey == null) {
            if (stored == null && event.hasUnchanged()) {
                return new Decoded.NeedsStoredRow(table.keyBefore(event), false);
            }
            table.append(event, stored, into);
            return decoded(event);
        }
        Batch ownKey = table.key(event, Value.ABSENT);
        if (event.operation() == Operation.DELETE) {
            if (stored == null) {
                return new Decoded.NeedsStoredRow(ownKey, false);
            }
            table.append(event, null, into);
            movedRows.depart(MovedRows.move(ownKey, otherKey), stored);
            return decoded(event);
        }
        String move = MovedRows.move(otherKey, ownKey);
        Batch row = stored != null ? stored : movedRows.departed(move, into.fields());
        if (row == null && event.hasUnchanged()) {
            return new Decoded.NeedsStoredRow(otherKey, true);
        }
        table.append(event, row, into);
        movedRows.arrive(move);
        return decoded(event);
    }

    /** Null unless the event is half of a key change. A header that cannot be read does not spoil its record. */
    private static @Nullable Batch otherKey(Event event, ChangeWriter table) {
        try {
            Value other = event.otherKey();
            return other.isAbsent() ? null : table.key(event, other);
        } catch (BadRecordException unreadable) {
            return null;
        }
    }

    private Decoded decoded(Event event) {
        writer.notices().deliver(notices);
        if (!toldOfMissingTypes
                && event.origin().isDebezium()
                && !event.rowShape().isKnown()) {
            toldOfMissingTypes = true;
            notices.accept(Notice.TYPES_MISSING, "");
        }
        return ROWS;
    }

    private Optional<String> lackingColumn(Schema current) {
        return planner.ownColumns().stream()
                .filter(column -> current.names().stream().noneMatch(column::equalsIgnoreCase))
                .findFirst();
    }

    private static BadRecordException lacks(String column) {
        return new BadRecordException(column, "The settings ask for this column, but the table's schema is fixed.");
    }
}
