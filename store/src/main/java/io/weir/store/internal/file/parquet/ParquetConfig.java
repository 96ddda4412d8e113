package io.weir.store.internal.file.parquet;

/**
 * How files are written.
 *
 * @param rowGroupBytes how much a writer buffers before it writes a row group
 */
public record ParquetConfig(Compression compression, int zstdLevel, long rowGroupBytes) {
    public static final ParquetConfig DEFAULT = new ParquetConfig(Compression.ZSTD, 1, 32L << 20);

    /** The codec of the pages. */
    public enum Compression {
        NONE,
        ZSTD
    }
}
