package io.weir.connect.sink.internal.align;

import io.weir.schema.internal.column.ColumnWriter;
import io.weir.schema.internal.column.Texts;
import io.weir.schema.internal.event.Value;
import io.weir.schema.internal.evolve.Draft;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Tape;
import io.weir.schema.internal.value.Token;
import io.weir.store.data.Batch;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Turns a record's key into the key columns that the sink would store. One thread only. */
final class KeyRow {
    private static final String BARE = "key";

    private final ColumnWriter writer = new ColumnWriter(Limits.DEFAULT, TimeUnit.MILLISECONDS);

    /**
     * A batch of one row, in the {@code declared} columns if there are any.
     *
     * @throws BadRecordException if the key does not fit them, or does not tell its own
     */
    Batch of(Tape tape, Value key, List<Field> declared) {
        if (tape.isNull(key.node())) {
            throw new BadRecordException("It has no key. Send the table's key as the record's key.");
        }
        writer.beginRecord();
        boolean isBare = !Texts.isNested(tape, key.node(), key.shape());
        List<Field> columns = declared.isEmpty() ? infer(tape, key, isBare) : declared;
        if (isBare && columns.size() > 1) {
            throw new BadRecordException(
                    "Its key is one value, but %s has several.".formatted(AlignConfig.KEY_COLUMNS));
        }
        Batch row = new Batch(columns);
        for (int i = 0; i < columns.size(); i++) {
            String name = columns.get(i).name();
            Value value = isBare ? key : member(tape, key, name);
            writer.appendField(tape, value.node(), value.shape(), name, row.column(i));
        }
        row.endRow(RowKind.INSERT);
        return row;
    }

    private List<Field> infer(Tape tape, Value key, boolean isBare) {
        // The text 42 may stand for a BIGINT or a STRING, and the two hash differently.
        if (isBare ? !key.shape().isKnown() : key.names(tape).isEmpty()) {
            throw untyped("Its key does not tell the type of the table's key.");
        }
        Draft draft = new Draft(List.of(), List.of(), Set.of(), Limits.DEFAULT, writer);
        for (String name : isBare ? List.of(BARE) : key.names(tape)) {
            Value value = isBare ? key : member(tape, key, name);
            if (!hasOneType(tape, value)) {
                throw untyped("The key does not tell this column's type.").within(name);
            }
            draft.observe(name, tape, value.node(), value.shape());
            draft.prepareKey(name);
        }
        return draft.fields();
    }

    /** Without a schema, the type of a fraction or a huge number depends on which record made the table. */
    private static boolean hasOneType(Tape tape, Value value) {
        DataType type = Draft.typeOf(tape, value.node(), value.shape());
        return type != null
                && (value.shape().isKnown()
                        || tape.is(value.node(), Token.TEXT)
                        || type.equals(DataType.BIGINT)
                        || type.equals(DataType.BOOLEAN));
    }

    private static Value member(Tape tape, Value key, String name) {
        Value value = key.member(tape, name);
        if (tape.isNull(value.node())) {
            throw new BadRecordException("This column is null or missing in the record's key.").within(name);
        }
        return value;
    }

    private static BadRecordException untyped(String reason) {
        return new BadRecordException(
                "%s Set %s, such as 'id BIGINT' or 'id STRING'.".formatted(reason, AlignConfig.KEY_COLUMNS));
    }
}
