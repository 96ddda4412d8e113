package io.weir.store.internal.file.parquet;

import io.weir.store.api.Storage;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/**
 * Lays a file out: row groups, page indexes, footer. Small writes are gathered in the scratch that each call is
 * given, so a series of calls must end with {@link #flush} before the scratch is given back.
 */
final class FileSink implements AutoCloseable {
    private static final int GATHERED_BYTES = 256 << 10;

    /** Roughly what a chunk's metadata takes up on the heap. */
    private static final int CHUNK_OVERHEAD = 900;

    private final Storage storage;
    private final String path;
    private final List<RowGroup> rowGroups = new ArrayList<>();
    private final List<ColumnChunk> chunks = new ArrayList<>();

    /** Encoded page indexes. Until the end, chunks point at theirs from the start of these buffers. */
    private final ByteSink columnIndexes = new ByteSink();

    private final ByteSink offsetIndexes = new ByteSink();
    private Storage.@Nullable Output output;
    private long position;
    private int endedChunks;

    FileSink(Storage storage, String path) {
        this.storage = storage;
        this.path = path;
    }

    long position() {
        return position;
    }

    /** The heap that only finishing the file gives back. */
    long retainedBytes() {
        return (long) CHUNK_OVERHEAD * chunks.size() + columnIndexes.size() + offsetIndexes.size();
    }

    /** Starts a series of calls. */
    void begin(Scratch scratch) {
        scratch.file.clear();
        if (position == 0) {
            scratch.file.writeLittleEndian(Footer.MAGIC, Integer.BYTES);
            position = Integer.BYTES;
        }
    }

    void write(byte[] bytes, int start, int length, Scratch scratch) {
        if (length > GATHERED_BYTES - scratch.file.size()) {
            flush(scratch);
        }
        if (length > GATHERED_BYTES) {
            output().write(bytes, start, length);
        } else {
            scratch.file.write(bytes, start, length);
        }
        position += length;
    }

    void endChunk(ColumnMetaData metadata, @Nullable ColumnIndex bounds, OffsetIndex offsets) {
        ColumnChunk chunk = new ColumnChunk(0).setMeta_data(metadata);
        if (bounds != null) {
            int start = columnIndexes.size();
            columnIndexes.writeStructure(out -> Util.writeColumnIndex(bounds, out));
            PageIndexes.seal(metadata, PageIndexes.BOUNDS_CRC, columnIndexes, start);
            chunk.setColumn_index_offset(start).setColumn_index_length(columnIndexes.size() - start);
        }
        int start = offsetIndexes.size();
        offsetIndexes.writeStructure(out -> Util.writeOffsetIndex(offsets, out));
        PageIndexes.seal(metadata, PageIndexes.OFFSETS_CRC, offsetIndexes, start);
        chunks.add(chunk.setOffset_index_offset(start).setOffset_index_length(offsetIndexes.size() - start));
    }

    void endRowGroup(long rows) {
        List<ColumnChunk> columns = new ArrayList<>(chunks.subList(endedChunks, chunks.size()));
        endedChunks = chunks.size();
        long stored = 0;
        long expanded = 0;
        for (ColumnChunk chunk : columns) {
            stored += chunk.getMeta_data().getTotal_compressed_size();
            expanded += chunk.getMeta_data().getTotal_uncompressed_size();
        }
        rowGroups.add(new RowGroup(columns, expanded, rows)
                .setFile_offset(position - stored)
                .setTotal_compressed_size(stored));
    }

    void flush(Scratch scratch) {
        if (scratch.file.size() > 0) {
            output().write(scratch.file.bytes(), 0, scratch.file.size());
            scratch.file.clear();
        }
    }

    /** Ends a series of calls, and the file. */
    void finish(List<SchemaElement> schema, Scratch scratch) {
        for (ColumnChunk chunk : chunks) {
            if (chunk.isSetColumn_index_offset()) {
                chunk.setColumn_index_offset(position + chunk.getColumn_index_offset());
            }
            chunk.setOffset_index_offset(position + columnIndexes.size() + chunk.getOffset_index_offset());
        }
        write(columnIndexes.bytes(), 0, columnIndexes.size(), scratch);
        write(offsetIndexes.bytes(), 0, offsetIndexes.size(), scratch);
        Footer.write(schema, rowGroups, scratch.page.clear());
        write(scratch.page.bytes(), 0, scratch.page.size(), scratch);
        flush(scratch);
        output().finish();
    }

    private Storage.Output output() {
        if (output == null) {
            output = storage.create(path);
        }
        return output;
    }

    @Override
    public void close() {
        Storage.Output open = output;
        output = null;
        if (open != null) {
            open.close();
        }
    }
}
