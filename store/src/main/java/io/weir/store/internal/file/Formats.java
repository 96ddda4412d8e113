package io.weir.store.internal.file;

import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import io.weir.store.data.Field;
import io.weir.store.internal.file.avro.AvroReader;
import io.weir.store.internal.file.avro.AvroWriter;
import io.weir.store.internal.file.format.FormatReader;
import io.weir.store.internal.file.format.FormatWriter;
import io.weir.store.internal.file.orc.OrcReader;
import io.weir.store.internal.file.orc.OrcWriter;
import io.weir.store.internal.file.parquet.ParquetConfig;
import io.weir.store.internal.file.parquet.ParquetReader;
import io.weir.store.internal.file.parquet.ParquetWriter;
import io.weir.store.internal.option.Encoding;
import io.weir.store.internal.option.FileFormat;
import io.weir.store.internal.option.Options;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Chooses a data file's format: by the table's options for a new file, and by its name for one that exists.
 * The libraries of ORC and Avro are loaded only when such a file is met.
 */
public final class Formats {
    private Formats() {}

    /** How the name of a new file in this level ends. */
    public static String suffix(Options options, int level) {
        return Encoding.of(options, level).format().suffix();
    }

    /** How a file's name ends, with the dot. */
    public static String suffixOf(String name) {
        return name.substring(Math.max(0, name.lastIndexOf('.')));
    }

    /** Whether a read of a few rows of this file leaves most of it unread. */
    public static boolean skipsPages(String name) {
        return name.endsWith(FileFormat.PARQUET.suffix());
    }

    /** Starts a file whose path ends in the {@link #suffix} of its level. */
    public static FormatWriter create(Storage storage, String path, List<Field> fields, Options options, int level) {
        Encoding encoding = Encoding.of(options, level);
        return switch (encoding.format()) {
            case PARQUET ->
                new ParquetWriter(
                        storage,
                        path,
                        fields,
                        new ParquetConfig(encoding.compression(), encoding.zstdLevel(), encoding.blockBytes()));
            case ORC -> OrcWriter.create(storage, path, fields, encoding);
            case AVRO -> AvroWriter.create(storage, path, fields, encoding);
        };
    }

    /**
     * Opens a file.
     *
     * @param wanted typed as in the schema that wrote the file, and found by name, as are the members of a ROW. One
     *     that the file lacks reads as null.
     * @param isShifted asked of an ORC file with instants: whether Paimon has shifted them by its time zone
     */
    public static FormatReader open(
            Storage storage, String path, long size, List<Field> wanted, BooleanSupplier isShifted) {
        return switch (formatOf(path)) {
            case PARQUET -> new ParquetReader(storage, path, size, wanted);
            case ORC -> OrcReader.open(storage, path, size, wanted, isShifted);
            case AVRO -> AvroReader.open(storage, path, size, wanted);
        };
    }

    private static FileFormat formatOf(String path) {
        return Stream.of(FileFormat.values())
                .filter(format -> path.endsWith(format.suffix()))
                .findFirst()
                .orElseThrow(() -> new WeirException(
                        WeirException.Kind.UNSUPPORTED,
                        "Cannot read %s: Weir reads Parquet, ORC and Avro files. Rewrite the table with Paimon and file.format=parquet."
                                .formatted(path)));
    }
}
