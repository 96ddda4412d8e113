package io.weir.store.internal.file.parquet;

import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FormatReaderContext;
import org.apache.paimon.format.FormatWriter;
import org.apache.paimon.fs.PositionOutputStream;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.options.Options;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypeJsonParser;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.InternalRowUtils;

/** Writes and reads single files with Paimon's own Parquet format. */
final class PaimonFiles {
    private final Path file;
    private final List<Field> fields;

    PaimonFiles(Path folder, List<Field> fields) {
        this.file = folder.resolve("paimon.parquet");
        this.fields = fields;
    }

    byte[] write(Column[] columns, String compression, Map<String, String> options) throws IOException {
        FileFormat format = FileFormat.fromIdentifier("parquet", Options.fromMap(options));
        try (PositionOutputStream out = LocalFileIO.create().newOutputStream(path(), true);
                FormatWriter writer =
                        format.createWriterFactory(rowType(fields)).create(out, compression)) {
            for (int row = 0; row < columns[0].size(); row++) {
                GenericRow values = new GenericRow(columns.length);
                for (int i = 0; i < columns.length; i++) {
                    values.setField(i, toPaimon(columns[i].type(), columns[i].get(row)));
                }
                writer.addElement(values);
            }
        }
        return Files.readAllBytes(file);
    }

    /** Each column's values, as {@link TestFiles#values} gives them, from the pages that pass the filters. */
    List<List<Object>> read(byte[] bytes, Predicate... filters) throws IOException {
        Files.write(file, bytes);
        RowType type = rowType(fields);
        List<List<Object>> columns = new ArrayList<>();
        fields.forEach(field -> columns.add(new ArrayList<>()));
        try (RecordReader<InternalRow> reader = FileFormat.fromIdentifier("parquet", new Options())
                .createReaderFactory(type, type, List.of(filters))
                .createReader(new FormatReaderContext(LocalFileIO.create(), path(), bytes.length, null, null))) {
            reader.forEachRemaining(row -> {
                for (int i = 0; i < fields.size(); i++) {
                    Object value = InternalRowUtils.get(row, i, type.getTypeAt(i));
                    columns.get(i).add(fromPaimon(fields.get(i).type(), type.getTypeAt(i), value));
                }
            });
        }
        return columns;
    }

    private org.apache.paimon.fs.Path path() {
        return new org.apache.paimon.fs.Path(file.toUri());
    }

    static RowType rowType(List<Field> fields) {
        return new RowType(fields.stream()
                .map(field -> new DataField(field.id(), field.name(), type(field.type())))
                .toList());
    }

    private static org.apache.paimon.types.DataType type(DataType type) {
        List<Field> parts = type.fields();
        org.apache.paimon.types.DataType converted = switch (type.kind()) {
            case ROW -> rowType(parts);
            case ARRAY -> DataTypes.ARRAY(type(parts.get(0).type()));
            case MAP ->
                DataTypes.MAP(type(parts.get(0).type()), type(parts.get(1).type()));
            default -> DataTypeJsonParser.parseAtomicTypeSQLString(type.toString());
        };
        return converted.copy(type.nullable());
    }

    static Object toPaimon(DataType type, Object value) {
        if (value == null) {
            return null;
        }
        List<Field> parts = type.fields();
        return switch (type.kind()) {
            case CHAR, VARCHAR -> BinaryString.fromString((String) value);
            case DECIMAL -> Decimal.fromBigDecimal((BigDecimal) value, type.precision(), type.scale());
            case DATE -> (int) ((LocalDate) value).toEpochDay();
            case TIME -> (int) (((LocalTime) value).toNanoOfDay() / 1_000_000);
            case TIMESTAMP -> timestamp(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case TIMESTAMP_LTZ -> timestamp((Instant) value);
            case ARRAY ->
                new GenericArray(((List<?>) value)
                        .stream()
                                .map(element -> toPaimon(parts.get(0).type(), element))
                                .toArray());
            case MAP -> {
                Map<Object, Object> map = new LinkedHashMap<>();
                ((Map<?, ?>) value)
                        .forEach((key, mapped) -> map.put(
                                toPaimon(parts.get(0).type(), key),
                                toPaimon(parts.get(1).type(), mapped)));
                yield new GenericMap(map);
            }
            case ROW ->
                GenericRow.of(IntStream.range(0, parts.size())
                        .mapToObj(i -> toPaimon(parts.get(i).type(), ((List<?>) value).get(i)))
                        .toArray());
            default -> value;
        };
    }

    private static Timestamp timestamp(Instant instant) {
        return Timestamp.fromEpochMillis(instant.toEpochMilli(), instant.getNano() % 1_000_000);
    }

    private static Object fromPaimon(DataType type, org.apache.paimon.types.DataType theirs, Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case CHAR, VARCHAR -> value.toString();
            case DECIMAL -> ((Decimal) value).toBigDecimal();
            case DATE -> LocalDate.ofEpochDay((Integer) value);
            case TIME -> LocalTime.ofNanoOfDay((Integer) value * 1_000_000L);
            case TIMESTAMP -> ((Timestamp) value).toLocalDateTime();
            case TIMESTAMP_LTZ -> ((Timestamp) value).toInstant();
            case ARRAY -> elements(type.fields().get(0).type(), (InternalArray) value);
            case MAP -> {
                List<Object> keys = elements(type.fields().get(0).type(), ((InternalMap) value).keyArray());
                List<Object> values = elements(type.fields().get(1).type(), ((InternalMap) value).valueArray());
                yield IntStream.range(0, keys.size())
                        .mapToObj(i -> Arrays.asList(keys.get(i), values.get(i)))
                        .toList();
            }
            case ROW -> members(type.fields(), (RowType) theirs, (InternalRow) value);
            default -> TestFiles.comparable(value);
        };
    }

    private static List<Object> members(List<Field> fields, RowType theirs, InternalRow row) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> fromPaimon(
                        fields.get(i).type(), theirs.getTypeAt(i), InternalRowUtils.get(row, i, theirs.getTypeAt(i))))
                .toList();
    }

    private static List<Object> elements(DataType type, InternalArray array) {
        org.apache.paimon.types.DataType theirs = type(type);
        return IntStream.range(0, array.size())
                .mapToObj(i -> fromPaimon(type, theirs, InternalRowUtils.get(array, i, theirs)))
                .toList();
    }
}
