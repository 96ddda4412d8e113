package io.weir.schema.internal.table;

import io.weir.schema.internal.column.ColumnWriter;
import io.weir.schema.internal.event.Event;
import io.weir.schema.internal.event.Origin;
import io.weir.schema.internal.event.Value;
import io.weir.schema.internal.evolve.Draft;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Works out the schema that a table needs for an event: its first, or a wider one. */
final class SchemaPlanner {
    private static final int LISTED_FIELDS = 30;

    private final TableRules rules;
    private final Limits limits;
    private final ColumnWriter writer;
    private Shape checkedKey = Shape.ANY;

    SchemaPlanner(TableRules rules, Limits limits, ColumnWriter writer) {
        this.rules = rules;
        this.limits = limits;
        this.writer = writer;
    }

    /** The columns that the rules have Weir fill. */
    List<String> ownColumns() {
        return Stream.concat(
                        rules.kafkaColumns().stream().sorted().map(KafkaColumn::column),
                        rules.partitionBy().stream()
                                .filter(PartitionField::isDerived)
                                .map(PartitionField::column))
                .toList();
    }

    Schema first(Event event) {
        List<String> key = rules.primaryKey().isEmpty() ? event.sourceKey() : rules.primaryKey();
        List<String> partitions =
                rules.partitionBy().stream().map(PartitionField::column).toList();
        Draft draft = new Draft(List.of(), rules.columns(), Event.MARKERS, limits, writer);
        observe(draft, event);
        for (String column : key) {
            if (event.firstRow().member(event.tape(), column).isAbsent()
                    && !ownColumns().contains(column)) {
                Value value = RowWriter.fromKey(event, column, key.size() == 1);
                if (!event.tape().isNull(value.node())) {
                    draft.observe(column, event.tape(), value.node(), value.shape());
                }
            }
        }
        appendOwnColumns(draft, event, key.isEmpty());
        Stream.concat(key.stream(), partitions.stream()).forEach(draft::prepareKey);
        if (draft.fields().isEmpty()) {
            throw new BadRecordException(
                    "The record has no value from which a first column could be made. Declare one in weir.columns.");
        }
        List<String> keyNames = resolve(draft, event, key, "primary key");
        List<Field> fields = draft.fields().stream()
                .map(field -> keyNames.contains(field.name())
                        ? field.withType(field.type().notNull())
                        : field)
                .toList();
        return new Schema(fields, keyNames, resolve(draft, event, partitions, "partitioning"));
    }

    /** The current schema if the event calls for no other. */
    Schema wider(Event event, Schema current) {
        Draft draft = new Draft(current.fields(), rules.columns(), Event.MARKERS, limits, writer);
        current.primaryKey().forEach(draft::pin);
        current.partitionKeys().forEach(draft::pin);
        observe(draft, event);
        appendOwnColumns(draft, event, current.primaryKey().isEmpty());
        return current.withFields(draft.fields());
    }

    /** Refuses an event whose source tells rows apart by more than the table does, as they would overwrite each other. */
    void checkKey(Event event, Schema current) {
        if (event.origin() == Origin.PLAIN
                || !rules.primaryKey().isEmpty()
                || current.primaryKey().isEmpty()) {
            return;
        }
        Shape keyShape = event.origin().isDebezium() ? event.key().shape() : Shape.ANY;
        if (keyShape.isKnown() && keyShape.equals(checkedKey)) {
            return;
        }
        for (String column : event.sourceKey()) {
            if (current.primaryKey().stream().noneMatch(column::equalsIgnoreCase)) {
                throw new BadRecordException(("The source's primary key has this column, but the table's is %s. Write"
                                        + " to a new table, or confirm the table's key with weir.primary-key.")
                                .formatted(current.primaryKey()))
                        .within(column);
            }
        }
        checkedKey = keyShape;
    }

    private static void observe(Draft draft, Event event) {
        draft.cover(event.rowShape());
        for (int change = 0; change < event.changes(); change++) {
            draft.observe(event.tape(), event.after(change), event.rowShape());
            draft.observe(event.tape(), event.before(change), event.rowShape());
        }
    }

    private void appendOwnColumns(Draft draft, Event event, boolean keyless) {
        if (keyless && event.origin().hasOperations()) {
            draft.append(RowWriter.OPERATION_COLUMN, DataType.STRING);
        }
        rules.kafkaColumns().stream().sorted().forEach(column -> draft.append(column.column(), column.type()));
        for (PartitionField field : rules.partitionBy()) {
            if (field.isDerived() && draft.field(field.column()) == null) {
                draft.append(field.column(), derivedType(draft, event, field));
            }
        }
    }

    private static DataType derivedType(Draft draft, Event event, PartitionField field) {
        Field column = draft.field(field.source());
        Value source = event.firstRow().find(event.tape(), field.source());
        if (column == null && source.isAbsent()) {
            throw missing(event, field.source(), "partitioning");
        }
        if (field.transform() != PartitionField.Transform.TRUNCATE) {
            return DataType.STRING;
        }
        DataType type = column != null ? column.type() : Draft.typeOf(event.tape(), source.node(), source.shape());
        return switch (type == null ? DataType.Kind.ROW : type.kind()) {
            case CHAR, VARCHAR -> DataType.STRING;
            case TINYINT, SMALLINT, INT, BIGINT -> DataType.BIGINT;
            default -> throw new BadRecordException(field.source(), "truncate needs text or an integer.");
        };
    }

    /** The names as the columns spell them. */
    private static List<String> resolve(Draft draft, Event event, List<String> columns, String role) {
        List<String> names = new ArrayList<>();
        for (String column : columns) {
            Field field = draft.field(column);
            if (field == null) {
                throw missing(event, column, role);
            }
            if (field.type().isNested()) {
                throw new BadRecordException("An array, a map or a row cannot be part of the %s.".formatted(role))
                        .within(column);
            }
            if (names.contains(field.name())) {
                throw new BadRecordException("The %s has this column twice.".formatted(role)).within(column);
            }
            names.add(field.name());
        }
        return names;
    }

    private static BadRecordException missing(Event event, String column, String role) {
        List<String> fields = event.firstRow().names(event.tape()).stream()
                .limit(LISTED_FIELDS)
                .map(BadRecordException::printable)
                .toList();
        return new BadRecordException("The %s needs this field, but it is null or missing. The record's fields are %s."
                        .formatted(role, fields))
                .within(column);
    }
}
