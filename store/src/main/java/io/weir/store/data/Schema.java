package io.weir.store.data;

import java.util.List;

/**
 * A table's columns and keys.
 *
 * @param primaryKey column names; empty for an append table
 * @param partitionKeys column names; empty for an unpartitioned table
 */
public record Schema(List<Field> fields, List<String> primaryKey, List<String> partitionKeys) {
    public Schema {
        fields = List.copyOf(fields);
        primaryKey = List.copyOf(primaryKey);
        partitionKeys = List.copyOf(partitionKeys);
    }

    /** A schema without keys, from declarations such as {@code id BIGINT, name STRING}. */
    public static Schema parse(String columns) {
        return new Schema(Field.parseAll(columns), List.of(), List.of());
    }

    public Schema withFields(List<Field> newFields) {
        return new Schema(newFields, primaryKey, partitionKeys);
    }

    public Schema withPrimaryKey(String... columns) {
        return new Schema(fields, List.of(columns), partitionKeys);
    }

    public Schema withPartitionKeys(String... columns) {
        return new Schema(fields, primaryKey, List.of(columns));
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    /** The position of the column with exactly this name, or -1. */
    public int indexOf(String column) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equals(column)) {
                return i;
            }
        }
        return -1;
    }

    /** The named columns, in the order given. */
    public List<Field> select(List<String> columns) {
        return columns.stream().map(this::field).toList();
    }

    public Field field(String column) {
        int index = indexOf(column);
        if (index < 0) {
            throw new IllegalArgumentException(
                    "There is no column '%s'. The columns are %s.".formatted(column, names()));
        }
        return fields.get(index);
    }
}
