package io.weir.store.internal.read;

import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.data.LongColumn;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.file.Formats;
import io.weir.store.internal.file.format.FormatReader;
import io.weir.store.internal.file.format.RowHint;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.option.FileOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Reads some columns of one data or changelog file, whichever schema wrote it. One thread only. */
final class FileScan implements AutoCloseable {
    /** How much is read beside the table's columns. */
    enum Detail {
        /** Every row counts as an insert. */
        ROWS,
        KINDS,
        KINDS_AND_SEQUENCES
    }

    private final String path;
    private final Detail detail;
    private final FormatReader reader;
    private final LongColumn kinds = (LongColumn) Column.of(SystemFields.KIND.type());
    private final @Nullable Conversion conversion;
    private final long fileRows;
    private long rowsLeft;
    private long position;

    /** For a file of another schema: its own columns, and the way from them. */
    private record Conversion(Batch stored, SchemaMapping mapping) {}

    FileScan(TableDir dir, Edit.Entry entry, List<Field> wanted, Detail detail, RowHint hint) {
        DataFile file = entry.file();
        this.path = dir.dataPath(entry.bucket(), file.name());
        this.detail = detail;
        this.fileRows = file.rows();
        this.rowsLeft = file.rows();
        TableSchema writtenWith = dir.schemas().get(file.schemaId());
        List<Field> stored = storedFields(writtenWith.schema(), wanted);
        conversion = haveSameTypes(stored, wanted)
                ? null
                : new Conversion(new Batch(stored), new SchemaMapping(stored, wanted));
        List<Field> read = new ArrayList<>(stored);
        read.addAll(List.of(SystemFields.KIND, SystemFields.SEQUENCE).subList(0, systemColumns()));
        reader = Formats.open(
                dir.storage(),
                path,
                file.size(),
                read,
                () -> shiftsInstants(writtenWith)
                        && shiftsInstants(dir.schemas().latest()));
        if (!hint.needsAll()) {
            reader.narrow(hint);
        }
    }

    /** Before the first read, asks for these rows to be left out. False if the file's format cannot do that. */
    boolean leaveOut(RoaringBitmap deleted) {
        return reader.leaveOut(deleted);
    }

    /** Refills {@code into}, and {@code sequences} if they are read. False at the end. */
    boolean next(Batch into, LongColumn sequences) {
        into.clear();
        sequences.clear();
        kinds.clear();
        Column[] values = (conversion == null ? into : conversion.stored).columns();
        Column[] targets = Arrays.copyOf(values, values.length + systemColumns());
        System.arraycopy(new Column[] {kinds, sequences}, 0, targets, values.length, systemColumns());
        rowsLeft -= reader.skip();
        int rows = reader.read(targets, Records.STEP_ROWS);
        position = fileRows - rowsLeft;
        rowsLeft -= rows > 0 ? rows : reader.skip();
        if (rowsLeft < 0 || (rows == 0 && rowsLeft > 0)) {
            throw corrupt("it does not hold as many rows as its manifest says");
        }
        if (conversion != null) {
            conversion.mapping.append(conversion.stored::column, 0, rows, into::column);
            conversion.stored.clear();
        }
        endRows(into, rows);
        return rows > 0;
    }

    /** Unless rows are left out: the place in the file of the first that {@link #next} last returned. They have no gap. */
    long position() {
        return position;
    }

    @Override
    public void close() {
        reader.close();
    }

    private int systemColumns() {
        return switch (detail) {
            case ROWS -> 0;
            case KINDS -> 1;
            case KINDS_AND_SEQUENCES -> 2;
        };
    }

    private void endRows(Batch into, int rows) {
        into.endRows(rows, RowKind.INSERT);
        for (int row = 0; row < kinds.size(); row++) {
            long code = kinds.getLong(row);
            if (code < 0 || code > RowKind.DELETE.code()) {
                throw corrupt("it holds an unknown row kind");
            }
            if (code != RowKind.INSERT.code()) {
                into.setKind(row, RowKind.ofCode((int) code));
            }
        }
    }

    private WeirException corrupt(String cause) {
        return new WeirException(
                WeirException.Kind.CORRUPT,
                "Cannot read %s: %s. Restore the file from a backup.".formatted(path, cause));
    }

    /** Turning this off says of the older files too that they are not shifted, to Weir as to Paimon. */
    private static boolean shiftsInstants(TableSchema schema) {
        return schema.options().get(FileOptions.ORC_LEGACY_INSTANTS);
    }

    /** The wanted fields that the file has, under the names and types that they had then. */
    private static List<Field> storedFields(Schema stored, List<Field> wanted) {
        Map<Integer, Field> byId = new HashMap<>();
        stored.fields().forEach(field -> byId.put(field.id(), field));
        return wanted.stream()
                .flatMap(field -> Stream.ofNullable(byId.get(field.id())))
                .toList();
    }

    private static boolean haveSameTypes(List<Field> stored, List<Field> wanted) {
        return stored.size() == wanted.size()
                && IntStream.range(0, stored.size())
                        .allMatch(i -> Cast.isNeedless(
                                stored.get(i).type(), wanted.get(i).type()));
    }
}
