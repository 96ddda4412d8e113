package io.weir.schema.internal.table;

import io.weir.store.data.Field;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * How records become the rows of one table.
 *
 * @param primaryKey for a new table; if empty, the key of the source table, or none
 * @param partitionBy for a new table, and to fill the columns that its transforms add
 * @param columns declared types, which replace inferred ones and are never widened
 * @param evolution whether an existing table may gain columns and wider types
 * @param epochUnit what a number counts in a time column, if its source does not say
 */
public record TableRules(
        List<String> primaryKey,
        List<PartitionField> partitionBy,
        List<Field> columns,
        boolean evolution,
        Retractions retractions,
        Set<KafkaColumn> kafkaColumns,
        TimeUnit epochUnit) {

    public static final TableRules DEFAULT =
            new TableRules(List.of(), List.of(), List.of(), true, Retractions.KEYS, Set.of(), TimeUnit.MILLISECONDS);

    public TableRules {
        primaryKey = List.copyOf(primaryKey);
        partitionBy = List.copyOf(partitionBy);
        columns = List.copyOf(columns);
        kafkaColumns = Set.copyOf(kafkaColumns);
    }

    public TableRules withPrimaryKey(List<String> value) {
        return new TableRules(value, partitionBy, columns, evolution, retractions, kafkaColumns, epochUnit);
    }

    public TableRules withPartitionBy(List<PartitionField> value) {
        return new TableRules(primaryKey, value, columns, evolution, retractions, kafkaColumns, epochUnit);
    }

    public TableRules withColumns(List<Field> value) {
        return new TableRules(primaryKey, partitionBy, value, evolution, retractions, kafkaColumns, epochUnit);
    }

    public TableRules withEvolution(boolean value) {
        return new TableRules(primaryKey, partitionBy, columns, value, retractions, kafkaColumns, epochUnit);
    }

    public TableRules withRetractions(Retractions value) {
        return new TableRules(primaryKey, partitionBy, columns, evolution, value, kafkaColumns, epochUnit);
    }

    public TableRules withKafkaColumns(Set<KafkaColumn> value) {
        return new TableRules(primaryKey, partitionBy, columns, evolution, retractions, value, epochUnit);
    }

    public TableRules withEpochUnit(TimeUnit value) {
        return new TableRules(primaryKey, partitionBy, columns, evolution, retractions, kafkaColumns, value);
    }
}
