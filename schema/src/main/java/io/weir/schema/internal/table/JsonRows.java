package io.weir.schema.internal.table;

import io.weir.schema.internal.column.ColumnWriter;
import io.weir.schema.internal.column.Members;
import io.weir.schema.internal.column.Notice;
import io.weir.schema.internal.json.JsonParser;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;

/** Reads JSON objects as the rows of a fixed schema, with no envelopes and no evolution. One thread only. */
public final class JsonRows {
    private static final String KIND = "_kind";

    private final Schema schema;
    private final Limits limits = Limits.DEFAULT;
    private final Tape tape = new Tape(limits);
    private final JsonParser parser = new JsonParser(tape);
    private final ColumnWriter writer;
    private final BiConsumer<Notice, String> notices;
    private final Members members;
    private final boolean kindIsColumn;
    private final boolean isWhole;
    private final DerivedColumn[] derived;

    public JsonRows(Schema schema) {
        this(schema, List.of(), TimeUnit.MILLISECONDS, (notice, column) -> {});
    }

    /**
     * Reads whole rows.
     *
     * @param transforms fill their columns where an object has no value for them
     * @param epochUnit what numbers in time columns count
     * @param notices is told of each notice, and of its column
     */
    public JsonRows(
            Schema schema, List<PartitionField> transforms, TimeUnit epochUnit, BiConsumer<Notice, String> notices) {
        this(schema, transforms, epochUnit, notices, true);
    }

    private JsonRows(
            Schema schema,
            List<PartitionField> transforms,
            TimeUnit epochUnit,
            BiConsumer<Notice, String> notices,
            boolean isWhole) {
        this.isWhole = isWhole;
        this.writer = new ColumnWriter(limits, epochUnit);
        this.notices = notices;
        this.schema = schema;
        this.members = new Members(schema.fields(), Set.of(KIND, "_snapshot"));
        this.kindIsColumn = schema.indexOf(KIND) >= 0;
        this.derived = transforms.stream()
                .map(field -> new DerivedColumn(field, schema, members, writer))
                .toArray(DerivedColumn[]::new);
    }

    /** Reads only the schema's columns. Any other member is ignored at any depth, {@code _kind} included. */
    public static JsonRows ignoringOthers(Schema schema) {
        JsonRows rows = new JsonRows(schema, List.of(), TimeUnit.MILLISECONDS, (notice, column) -> {}, false);
        rows.writer.ignoreOtherMembers();
        return rows;
    }

    /**
     * Appends one object. Its field {@code _kind}, if the schema has no such column, gives the kind of the row; {@code _snapshot} is likewise no data.
     *
     * @throws BadRecordException if it does not fit; the batch is then as it was
     */
    public void append(byte[] json, int start, int length, Batch into) {
        try {
            into.endRow(appendValues(json, start, length, into::column));
        } catch (BadRecordException e) {
            into.truncate(into.size());
            throw e;
        }
        writer.notices().deliver(notices);
    }

    /**
     * Appends one object to columns that need not be a batch's, and returns its kind. It delivers no notices.
     *
     * @throws BadRecordException if it does not fit; some columns may then have their value
     */
    public RowKind appendValues(byte[] json, int start, int length, IntFunction<Column> into) {
        if (length > limits.recordBytes()) {
            throw limits.tooLarge();
        }
        tape.clear();
        writer.beginRecord();
        int row = parser.parse(json, start, start + length);
        members.match(tape, row, Shape.ANY, isWhole);
        RowKind kind = isWhole ? kind(row) : RowKind.INSERT;
        for (DerivedColumn column : derived) {
            if (tape.isNull(members.node(column.index()))) {
                members.set(column.index(), column.add(tape, row, Shape.ANY, members), Shape.ANY);
            }
        }
        for (int i = 0; i < schema.fields().size(); i++) {
            String name = schema.fields().get(i).name();
            if (kind.retracts()
                    && tape.isNull(members.node(i))
                    && !schema.primaryKey().contains(name)) {
                into.apply(i).appendNull();
            } else {
                writer.appendField(tape, members.node(i), Shape.ANY, name, into.apply(i));
            }
        }
        return kind;
    }

    /**
     * Appends the value that text spells: a scalar as it would be inside JSON quotes, anything else as JSON.
     *
     * @throws BadRecordException if the column cannot hold it; the column is then as it was
     */
    public static void appendText(String text, Column into) {
        Tape tape = new Tape(Limits.DEFAULT);
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        int node = into.type().isNested() ? new JsonParser(tape).parse(bytes, 0, bytes.length) : tape.copyText(bytes);
        int size = into.size();
        try {
            new ColumnWriter(Limits.DEFAULT, TimeUnit.MILLISECONDS).append(tape, node, Shape.ANY, into);
        } catch (BadRecordException e) {
            into.truncate(size);
            throw e;
        }
    }

    private RowKind kind(int row) {
        int kind = kindIsColumn ? Tape.NONE : tape.member(row, KIND);
        try {
            return tape.isNull(kind) ? RowKind.INSERT : RowKind.ofSymbol(tape.text(kind));
        } catch (IllegalArgumentException e) {
            throw new BadRecordException(KIND, "Expected one of +I, -U, +U and -D.");
        }
    }
}
