package io.weir.connect.sink;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.table.source.TableRead;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;

/** A table as Apache Paimon reads it, with values in the classes that Weir's columns give. */
final class Paimon {
    private final FileStoreTable table;

    Paimon(Path warehouse, String name) {
        table = FileStoreTableFactory.create(
                LocalFileIO.create(),
                new org.apache.paimon.fs.Path(folder(warehouse, name).toString()));
    }

    static boolean exists(Path warehouse, String name) {
        return Files.exists(folder(warehouse, name).resolve("schema/schema-0"));
    }

    static Path folder(Path warehouse, String name) {
        return warehouse.resolve(name.contains(".") ? name.replace(".", ".db/") : "default.db/" + name);
    }

    List<String> columns() {
        return table.rowType().getFieldNames();
    }

    /** Such as {@code id BIGINT NOT NULL, name STRING}. */
    String declarations() {
        return table.rowType().getFields().stream()
                .map(field -> field.name() + " " + field.type().asSQLString())
                .collect(Collectors.joining(", "));
    }

    List<String> primaryKey() {
        return table.primaryKeys();
    }

    Map<String, String> options() {
        return table.options();
    }

    /** As {@code ALTER TABLE ... SET} does. */
    void setOption(String key, String value) throws Exception {
        table.schemaManager().commitChanges(SchemaChange.setOption(key, value));
    }

    long latestSnapshot() {
        Long id = table.snapshotManager().latestSnapshotId();
        return id == null ? 0 : id;
    }

    List<List<Object>> rows() {
        List<List<Object>> rows = new ArrayList<>();
        read(table.newRead(), table.newScan().plan().splits(), row -> rows.add(members(row, table.rowType())));
        return rows;
    }

    /** The values that one column has in each bucket. */
    Map<Integer, Set<Object>> byBucket(String column) {
        int index = columns().indexOf(column);
        Map<Integer, Set<Object>> values = new TreeMap<>();
        for (DataSplit split : table.newSnapshotReader().read().dataSplits()) {
            read(
                    table.newRead(),
                    List.of(split),
                    row -> values.computeIfAbsent(split.bucket(), bucket -> new HashSet<>())
                            .add(members(row, table.rowType()).get(index)));
        }
        return values;
    }

    /** Each row as text, such as {@code [1, a]}, sorted. */
    List<String> lines() {
        return rows().stream().map(Object::toString).sorted().toList();
    }

    /** The whole changelog in order, such as {@code +I[1, a]}. */
    List<String> changes() {
        List<String> changes = new ArrayList<>();
        for (long id = 1; id <= latestSnapshot(); id++) {
            var splits = table.newSnapshotReader()
                    .withMode(ScanMode.CHANGELOG)
                    .withSnapshot(id)
                    .read()
                    .splits();
            read(
                    table.newRead(),
                    splits,
                    row -> changes.add(row.getRowKind().shortString() + members(row, table.rowType())));
        }
        return changes;
    }

    /** The rows that the changelog adds up to. Fails if it retracts one that was not there. */
    List<String> replayChanges() {
        List<String> rows = new ArrayList<>();
        for (String change : changes()) {
            if (change.startsWith("+")) {
                rows.add(change.substring(2));
            } else if (!rows.remove(change.substring(2))) {
                throw new AssertionError("The changelog retracts a row that it does not have: " + change);
            }
        }
        return rows;
    }

    private static void read(TableRead read, List<Split> splits, Consumer<InternalRow> action) {
        try {
            read.createReader(splits).forEachRemaining(action);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Object> members(InternalRow row, RowType type) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < type.getFieldCount(); i++) {
            values.add(value(InternalRowUtils.get(row, i, type.getTypeAt(i)), type.getTypeAt(i)));
        }
        return values;
    }

    private static List<Object> elements(InternalArray array, DataType type) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < array.size(); i++) {
            values.add(value(InternalRowUtils.get(array, i, type), type));
        }
        return values;
    }

    private static Map<Object, Object> entries(InternalMap map, MapType type) {
        List<Object> keys = elements(map.keyArray(), type.getKeyType());
        List<Object> values = elements(map.valueArray(), type.getValueType());
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            entries.put(keys.get(i), values.get(i));
        }
        return entries;
    }

    private static Object value(Object value, DataType type) {
        if (value == null) {
            return null;
        }
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR -> ((BinaryString) value).toString();
            case DECIMAL -> ((Decimal) value).toBigDecimal();
            case DATE -> LocalDate.ofEpochDay((Integer) value);
            case TIME_WITHOUT_TIME_ZONE -> LocalTime.ofNanoOfDay((Integer) value * 1_000_000L);
            case TIMESTAMP_WITHOUT_TIME_ZONE -> ((Timestamp) value).toLocalDateTime();
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> ((Timestamp) value).toInstant();
            case ARRAY -> elements((InternalArray) value, ((ArrayType) type).getElementType());
            case MAP -> entries((InternalMap) value, (MapType) type);
            case ROW -> members((InternalRow) value, (RowType) type);
            default -> value;
        };
    }
}
