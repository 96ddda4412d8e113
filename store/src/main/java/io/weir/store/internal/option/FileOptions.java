package io.weir.store.internal.option;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** How data files are encoded. */
public final class FileOptions {
    static final Subject SUBJECT = new Subject();

    /** The default here is a primary-key table's; the table's schema knows which applies. */
    public static final Option<Long> TARGET_FILE_SIZE = SUBJECT.add(Option.of("target-file-size", Values::size)
            .orUnset(128L << 20, "`128 mb`; `256 mb` without a primary key", "The size at which a data file ends."));

    public static final Option<Long> BLOCK_SIZE = SUBJECT.add(
            Option.of("file.block-size", Values::size)
                    .orElse(
                            "32 mb",
                            "The size of a Parquet row group or an ORC stripe, which a writer holds on the heap. Weir takes a larger value as `32 mb`."));

    public static final Option<FileFormat> FILE_FORMAT = SUBJECT.add(Option.of("file.format", FileOptions::format)
            .orElse("parquet", "The format of new data files: `parquet`, `orc` or `avro`."));

    public static final Option<Map<Integer, FileFormat>> FORMAT_PER_LEVEL =
            SUBJECT.add(Option.of("file.format.per.level", text -> perLevel(text, FileOptions::format, "0:avro,5:orc"))
                    .orUnset(Map.of(), "none", "Other formats for some levels, as in `0:avro,5:orc`."));

    public static final Option<Compression> FILE_COMPRESSION = SUBJECT.add(
            Option.of("file.compression", Compression::parse)
                    .orElse(
                            "zstd",
                            "`zstd`, `none`, `snappy` or `gzip`; also `lz4` for Parquet and ORC, `lz4_raw` for Parquet, `lzo` for ORC and `bzip2` for Avro."));

    public static final Option<Map<Integer, Compression>> COMPRESSION_PER_LEVEL = SUBJECT.add(
            Option.of("file.compression.per.level", text -> perLevel(text, Compression::parse, "0:lz4,5:zstd"))
                    .orUnset(Map.of(), "none", "Other compressions for some levels, as in `0:lz4,5:zstd`."));

    public static final Option<Boolean> ORC_LEGACY_INSTANTS = SUBJECT.add(
            Option.of("orc.timestamp-ltz.legacy.type", Values::bool)
                    .orElse(
                            "true",
                            "Whether Paimon shifts instants in ORC files by its process's time zone. Weir [writes none](tables.md#file-formats) under `true`, so a table that starts to use ORC gets `false`."));

    public static final Option<Integer> ZSTD_LEVEL =
            SUBJECT.add(Option.of("file.compression.zstd-level", Values.integer(-7, 22))
                    .orElse("1", "Higher makes smaller files with more CPU. At most 22."));

    public static final Option<Boolean> THIN_MODE = SUBJECT.add(Option.of("data-file.thin-mode", Values::bool)
            .orElse(
                    "false",
                    "Whether Paimon stores key columns once rather than twice, as Weir always does."
                            + " A new primary-key table gets `true`."));

    private FileOptions() {}

    private static FileFormat format(String text) {
        return Values.constant(FileFormat.class, "csv", "json", "lance").apply(text);
    }

    private static <T> Map<Integer, T> perLevel(String text, Function<String, T> parser, String example) {
        Map<Integer, T> byLevel = new TreeMap<>();
        for (String entry : text.split(",", -1)) {
            String[] parts = entry.split(":", -1);
            if (parts.length != 2
                    || !parts[0].strip().matches("[0-9]{1,9}")
                    || byLevel.put(Integer.valueOf(parts[0].strip()), parser.apply(parts[1].strip())) != null) {
                throw new IllegalArgumentException("name each level once, as in " + example);
            }
        }
        return byLevel;
    }
}
