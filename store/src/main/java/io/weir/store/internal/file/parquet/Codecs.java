package io.weir.store.internal.file.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/** Compresses and decompresses pages, reusing zstd's contexts. One thread only. */
final class Codecs implements AutoCloseable {
    private @Nullable ZstdCompressCtx compressor;
    private @Nullable ZstdDecompressCtx decompressor;

    /** Replaces the content of {@code into}. */
    void compress(ByteSink page, int zstdLevel, ByteSink into) {
        if (compressor == null) {
            compressor = new ZstdCompressCtx();
        }
        compressor.setLevel(zstdLevel);
        into.clear().extend(Zstd.compressBound(page.size()));
        into.truncate(compressor.compressByteArray(into.bytes(), 0, into.size(), page.bytes(), 0, page.size()));
    }

    /** Appends what the rest of {@code in} expands to, which must be {@code length} bytes. */
    void decompress(CompressionCodec codec, ByteSource in, int length, ByteSink out) throws IOException {
        int at = out.extend(length);
        if (length > 0) {
            Malformed.unless(expand(codec, in, out.bytes(), at, length) == length, "a page has the wrong size");
        }
    }

    private int expand(CompressionCodec codec, ByteSource in, byte[] into, int at, int length) throws IOException {
        byte[] bytes = in.bytes();
        int size = in.remaining();
        int start = in.take(size);
        return switch (codec) {
            case UNCOMPRESSED -> {
                System.arraycopy(bytes, start, into, at, Math.min(size, length));
                yield size;
            }
            case ZSTD -> decompressor().decompressByteArray(into, at, length, bytes, start, size);
            case SNAPPY -> new SnappyDecompressor().decompress(bytes, start, size, into, at, length);
            case LZ4_RAW -> new Lz4Decompressor().decompress(bytes, start, size, into, at, length);
            case LZ4 -> expandFramedLz4(new ByteSource(bytes, start, start + size), into, at, length);
            case GZIP -> {
                try (InputStream gzip = new GZIPInputStream(new ByteArrayInputStream(bytes, start, size), size + 1)) {
                    yield gzip.readNBytes(into, at, length);
                }
            }
            default -> throw new UnsupportedOperationException("it is compressed with " + codec);
        };
    }

    /** Hadoop's framing: each block has its expanded length, then pieces that each have their compressed length. */
    private static int expandFramedLz4(ByteSource in, byte[] into, int at, int length) {
        Lz4Decompressor lz4 = new Lz4Decompressor();
        int done = 0;
        while (done < length) {
            int blockEnd = done + Integer.reverseBytes(in.readInt());
            while (done < blockEnd) {
                int size = Integer.reverseBytes(in.readInt());
                done += lz4.decompress(in.bytes(), in.take(size), size, into, at + done, length - done);
            }
        }
        return done;
    }

    private ZstdDecompressCtx decompressor() {
        if (decompressor == null) {
            decompressor = new ZstdDecompressCtx();
        }
        return decompressor;
    }

    @Override
    public void close() {
        if (compressor != null) {
            compressor.close();
        }
        if (decompressor != null) {
            decompressor.close();
        }
    }
}
