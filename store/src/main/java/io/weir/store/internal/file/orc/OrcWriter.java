package io.weir.store.internal.file.orc;

import io.weir.store.api.Storage;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.internal.file.format.BoundsCollector;
import io.weir.store.internal.file.format.Failures;
import io.weir.store.internal.file.format.FileOutput;
import io.weir.store.internal.file.format.FormatWriter;
import io.weir.store.internal.file.format.Written;
import io.weir.store.internal.option.Encoding;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.MemoryManagerImpl;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.WriterImpl;
import org.apache.orc.impl.writer.WriterEncryptionVariant;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;

/** Writes one file, holding one stripe. One thread only. */
public final class OrcWriter implements FormatWriter {
    /** Each column has a few buffers of this size. */
    private static final int BUFFER_BYTES = 32 << 10;

    private final String path;
    private final List<Field> fields;
    private final FileOutput file;
    private final BoundsCollector bounds;
    private final Writer writer;
    private final VectorizedRowBatch batch;
    private long rows;

    /** The size of the rows in the open stripe, as columns held them. */
    private long stripeBytes;

    private OrcWriter(String path, List<Field> fields, FileOutput file, Writer writer) {
        this.path = path;
        this.fields = fields;
        this.file = file;
        this.writer = writer;
        bounds = new BoundsCollector(fields);
        batch = writer.getSchema().createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, 1);
    }

    public static FormatWriter create(Storage storage, String path, List<Field> fields, Encoding encoding) {
        FileOutput file = new FileOutput(storage, path);
        try {
            OrcFile.WriterOptions options = options(encoding).setSchema(OrcSchemas.of(fields));
            options.physicalWriter(
                    new PhysicalFsWriter(new FSDataOutputStream(file, null), options, new WriterEncryptionVariant[0]));
            return new OrcWriter(path, fields, file, new WriterImpl(null, OneFile.PATH, options));
        } catch (IOException | RuntimeException e) {
            file.discard();
            throw Failures.writing(e, path);
        }
    }

    @Override
    public void write(Column[] columns, int from, int to) {
        try {
            for (int start = from; start < to; start += VectorizedRowBatch.DEFAULT_SIZE) {
                writeBatch(columns, start, Math.min(to, start + VectorizedRowBatch.DEFAULT_SIZE));
            }
        } catch (IOException | RuntimeException e) {
            throw Failures.writing(e, path);
        }
        bounds.add(columns, from, to);
        rows += to - from;
    }

    @Override
    public long rows() {
        return rows;
    }

    /** The library counts empty buffers too, so for few rows their own size says more. */
    @Override
    public long estimatedSize() {
        return file.size() + Math.min(writer.estimateMemory(), stripeBytes / 2);
    }

    @Override
    public long bufferedBytes() {
        return file.bufferedBytes() + writer.estimateMemory();
    }

    @Override
    public Written finish() {
        try {
            writer.close();
        } catch (IOException | RuntimeException e) {
            throw Failures.writing(e, path);
        }
        file.finish();
        return new Written(file.size(), rows, bounds.bounds());
    }

    @Override
    public void close() {
        file.discard();
    }

    private void writeBatch(Column[] columns, int from, int to) throws IOException {
        long sizeBefore = file.size();
        batch.reset();
        batch.size = to - from;
        for (int i = 0; i < fields.size(); i++) {
            ToVectors.fill(fields.get(i).type(), columns[i], from, to, batch.cols[i]);
            stripeBytes += columns[i].usedBytes() * batch.size / columns[i].size();
        }
        writer.addRowBatch(batch);
        stripeBytes = file.size() > sizeBefore ? 0 : stripeBytes;
    }

    private static OrcFile.WriterOptions options(Encoding encoding) {
        Configuration settings = new Configuration(false);
        OrcConf.COMPRESSION_ZSTD_LEVEL.setInt(settings, encoding.zstdLevel());
        OrcConf.ROWS_BETWEEN_CHECKS.setInt(settings, 1);
        return OrcFile.writerOptions(settings)
                .compress(codec(encoding))
                .stripeSize(encoding.blockBytes())
                .bufferSize(BUFFER_BYTES)
                .blockPadding(false)
                .useUTCTimestamp(true)
                // The default manager is shared by all writers, and would keep an abandoned one for ever.
                .memory(new MemoryManagerImpl(encoding.blockBytes()));
    }

    private static CompressionKind codec(Encoding encoding) {
        return switch (encoding.compression()) {
            case ZSTD -> CompressionKind.ZSTD;
            case NONE -> CompressionKind.NONE;
            case SNAPPY -> CompressionKind.SNAPPY;
            case GZIP -> CompressionKind.ZLIB;
            case LZ4 -> CompressionKind.LZ4;
            case LZO -> CompressionKind.LZO;
            default -> throw new IllegalArgumentException("ORC has no " + encoding.compression());
        };
    }
}
