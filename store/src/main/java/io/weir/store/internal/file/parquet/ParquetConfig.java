package io.weir.store.internal.file.parquet;

import io.weir.store.internal.option.Compression;
import io.weir.store.internal.option.Encoding;

/**
 * How files are written.
 *
 * @param rowGroupBytes how much a writer buffers before it writes a row group
 */
public record ParquetConfig(Compression compression, int zstdLevel, long rowGroupBytes) {
    public static final ParquetConfig DEFAULT = new ParquetConfig(Compression.ZSTD, 1, Encoding.MOST_BLOCK_BYTES);
}
