package io.weir.schema.internal.table;

import io.weir.schema.internal.column.ColumnWriter;
import io.weir.schema.internal.column.Members;
import io.weir.schema.internal.column.Notice;
import io.weir.schema.internal.column.Texts;
import io.weir.schema.internal.event.Event;
import io.weir.schema.internal.event.Value;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Appends rows of events in one schema: their own fields, what their key adds, and Weir's columns. One thread only. */
final class RowWriter {
    /** In a table without a key, the column that holds each row's kind. */
    static final String OPERATION_COLUMN = "_op";

    private static final byte[][] SYMBOLS = Arrays.stream(RowKind.values())
            .map(kind -> kind.symbol().getBytes(StandardCharsets.UTF_8))
            .toArray(byte[][]::new);

    private final Schema schema;
    private final String[] names;
    private final Limits limits;
    private final ColumnWriter writer;
    private final Members members;
    private final int[] keys;
    private final BitSet keyColumns = new BitSet();
    /** The key columns that come from the record rather than from Weir. */
    private final int[] recordKeys;

    private final KafkaColumn[] kafkaColumns;
    private final int[] kafkaIndexes;
    private final DerivedColumn[] derived;
    private final int operationIndex;
    private final int[] oldKeyNodes;

    /** The schema must have the columns that the rules add. */
    RowWriter(Schema schema, TableRules rules, Limits limits, ColumnWriter writer) {
        this.schema = schema;
        this.names = schema.names().toArray(String[]::new);
        this.limits = limits;
        this.writer = writer;
        members = new Members(schema.fields(), Event.MARKERS);
        keys = schema.primaryKey().stream().mapToInt(schema::indexOf).toArray();
        Arrays.stream(keys).forEach(keyColumns::set);
        kafkaColumns = rules.kafkaColumns().stream().sorted().toArray(KafkaColumn[]::new);
        kafkaIndexes = Arrays.stream(kafkaColumns)
                .mapToInt(column -> members.indexOf(column.column()))
                .toArray();
        derived = rules.partitionBy().stream()
                .filter(PartitionField::isDerived)
                .map(field -> new DerivedColumn(field, schema, members, writer))
                .toArray(DerivedColumn[]::new);
        BitSet own = (BitSet) keyColumns.clone();
        Arrays.stream(kafkaIndexes).forEach(own::clear);
        Arrays.stream(derived).forEach(column -> own.clear(column.index()));
        recordKeys = own.stream().toArray();
        operationIndex = members.indexOf(OPERATION_COLUMN);
        oldKeyNodes = new int[keys.length];
    }

    boolean isKeyed() {
        return keys.length > 0;
    }

    boolean hasOperationColumn() {
        return operationIndex >= 0;
    }

    /**
     * Appends a row. A retraction needs no more than its key.
     *
     * @param stored the row, if any, that has the values which the source left out; null to leave them for later
     */
    void append(Event event, int row, RowKind kind, @Nullable Batch stored, Batch into) {
        match(event, row, true);
        write(event, kind.retracts(), stored, into);
        into.endRow(kind);
    }

    /** Appends a delete that holds only the key. */
    void appendKey(Event event, int row, Batch into) {
        match(event, row, false);
        for (int i = 0; i < names.length; i++) {
            if (!keyColumns.get(i)) {
                members.set(i, Tape.NONE, Shape.ANY);
            }
        }
        write(event, true, null, into);
        into.endRow(RowKind.DELETE);
    }

    /** Appends a row to a table without a key, with its kind in a column. */
    void appendLogged(Event event, int row, RowKind kind, Batch nothingStored, Batch into) {
        match(event, row, true);
        fill(event.tape(), operationIndex, event.tape().copyText(SYMBOLS[kind.code()]), Shape.STRING);
        write(event, false, nothingStored, into);
        into.endRow(RowKind.INSERT);
    }

    /** The key of a row, in which the fields of {@code other}, if any, replace the row's own. */
    Batch key(Event event, int row, Value other) {
        Tape tape = event.tape();
        members.match(tape, row, event.rowShape(), false);
        for (int i = 0; i < names.length; i++) {
            Value replacement = other.member(tape, names[i]);
            if (!replacement.isAbsent()) {
                members.set(i, replacement.node(), replacement.shape());
            }
        }
        complete(event, row);
        Batch key = new Batch(schema.select(schema.primaryKey()));
        for (int i = 0; i < keys.length; i++) {
            writeKey(tape, keys[i], key.column(i));
        }
        key.endRow(RowKind.INSERT);
        return key;
    }

    /** Whether an update moves its row to another key. An old row that lacks a part of the key says that it does not. */
    boolean changesKey(Event event, int before, int after) {
        Tape tape = event.tape();
        match(event, before, false);
        for (int i = 0; i < keys.length; i++) {
            oldKeyNodes[i] = members.node(keys[i]);
        }
        match(event, after, false);
        boolean changed = false;
        for (int i = 0; i < keys.length; i++) {
            if (tape.isNull(oldKeyNodes[i])) {
                return false;
            }
            changed |= !tape.isSame(oldKeyNodes[i], members.node(keys[i]));
        }
        return changed;
    }

    private void match(Event event, int row, boolean whole) {
        members.match(event.tape(), row, event.rowShape(), whole);
        complete(event, row);
    }

    private void complete(Event event, int row) {
        Tape tape = event.tape();
        for (int key : recordKeys) {
            if (tape.isNull(members.node(key))) {
                takeFromKey(event, key);
            }
        }
        for (int i = 0; i < kafkaColumns.length; i++) {
            fill(tape, kafkaIndexes[i], kafkaColumns[i].add(event.record(), tape), kafkaColumns[i].shape());
        }
        for (DerivedColumn column : derived) {
            if (row == Tape.NONE && column.sourceIndex() >= 0 && members.node(column.sourceIndex()) == Tape.NONE) {
                takeFromKey(event, column.sourceIndex());
            }
            fill(tape, column.index(), column.add(tape, row, event.rowShape(), members), Shape.ANY);
        }
    }

    private void takeFromKey(Event event, int column) {
        boolean sole = keys.length == 1 && keys[0] == column && members.node(column) == Tape.NONE;
        Value value = fromKey(event, names[column], sole);
        members.set(column, value.node(), value.shape());
    }

    /** A field of the record's key. A key that is one bare value can stand for the {@code sole} key column. */
    static Value fromKey(Event event, String column, boolean sole) {
        Value key = event.key();
        return sole && !Texts.isNested(event.tape(), key.node(), key.shape()) ? key : event.keyField(column);
    }

    private void fill(Tape tape, int column, int node, Shape shape) {
        int own = members.node(column);
        if (!tape.isNull(own) && !tape.isSame(own, node)) {
            throw new BadRecordException("Weir fills the column of this name. Rename the field.").within(names[column]);
        }
        members.set(column, node, shape);
    }

    private void write(Event event, boolean retracts, @Nullable Batch stored, Batch into) {
        Tape tape = event.tape();
        long keyBytes = 0;
        for (int key : keys) {
            keyBytes += writeKey(tape, key, into.column(key));
        }
        if (keyBytes > limits.keyBytes()) {
            throw new BadRecordException(
                    String.join(", ", schema.primaryKey()),
                    "The key is larger than %s bytes. Raise weir.limits.key.bytes.".formatted(limits.keyBytes()));
        }
        for (int i = keyColumns.nextClearBit(0); i < names.length; i = keyColumns.nextClearBit(i + 1)) {
            int node = members.node(i);
            if (!tape.isNull(node)) {
                writer.appendField(tape, node, members.shape(i), names[i], into.column(i));
            } else if (retracts) {
                into.column(i).appendNull();
            } else if (event.isUnchanged(node)) {
                writeUnchanged(tape, i, stored, into.column(i));
            } else {
                writer.appendField(tape, node, Shape.ANY, names[i], into.column(i));
            }
        }
    }

    /** Returns the size of the value. */
    private int writeKey(Tape tape, int column, Column into) {
        if (tape.isNull(members.node(column))) {
            throw new BadRecordException("A column of the primary key is null or missing.").within(names[column]);
        }
        writer.appendField(tape, members.node(column), members.shape(column), names[column], into);
        return into instanceof BytesColumn bytes ? bytes.length(into.size() - 1) : Long.BYTES;
    }

    private void writeUnchanged(Tape tape, int column, @Nullable Batch stored, Column into) {
        if (stored == null) {
            into.appendNull();
        } else if (stored.size() > 0) {
            into.appendRange(stored.column(column), 0, 1);
        } else {
            writer.notices().add(Notice.NO_STORED_VALUE, names[column]);
            writer.appendField(tape, Tape.NONE, Shape.ANY, names[column], into);
        }
    }
}
