package io.weir.store.internal.file.parquet;

import io.weir.store.api.Storage;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.internal.file.format.FormatWriter;
import io.weir.store.internal.file.format.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/** Writes one file. It is created when the first row group is written. One thread only. */
public final class ParquetWriter implements FormatWriter {
    private final String path;
    private final ParquetConfig config;
    private final List<SchemaElement> schema;
    private final FileSink file;
    private final HeldPages held = new HeldPages();
    private FieldWriter[] fields;
    private long rows;
    private long bufferedRows;

    /** False once finished or closed, and during a change, so that one which fails half way ends the writer. */
    private boolean usable = true;

    public ParquetWriter(Storage storage, String path, List<Field> fields, ParquetConfig config) {
        this.path = path;
        this.config = config;
        this.schema = SchemaElements.of(fields);
        this.file = new FileSink(storage, path);
        List<List<Leaf>> leaves = new ArrayList<>();
        fields.forEach(field -> leaves.add(new ArrayList<>()));
        new Layout(schema, fields)
                .leaves()
                .forEach(leaf -> leaves.get(leaf.field()).add(leaf));
        this.fields = new FieldWriter[fields.size()];
        Arrays.setAll(this.fields, i -> new FieldWriter(fields.get(i).type(), leaves.get(i), config, held));
    }

    @Override
    public void write(Column[] columns, int from, int to) {
        for (int start = from; start < to; start += FieldWriter.PAGE_ROWS) {
            beginChange();
            int end = Math.min(to, start + FieldWriter.PAGE_ROWS);
            long buffered = 0;
            for (int i = 0; i < fields.length; i++) {
                fields[i].write(columns[i], start, end);
                buffered += fields[i].encodedBytes() + fields[i].pendingBytes();
            }
            rows += end - start;
            bufferedRows += end - start;
            usable = true;
            if (buffered >= config.rowGroupBytes()) {
                flushRowGroup();
            }
        }
    }

    @Override
    public long rows() {
        return rows;
    }

    @Override
    public long estimatedSize() {
        long size = file.position();
        for (FieldWriter field : fields) {
            size += field.encodedBytes() + field.pendingBytes() / 2;
        }
        return size;
    }

    /** The heap held for rows. {@link #flushRowGroup} gives back all but what the footer needs. */
    @Override
    public long bufferedBytes() {
        long bytes = file.retainedBytes() + held.unusedBytes();
        for (FieldWriter field : fields) {
            bytes += field.retainedBytes();
        }
        return bytes;
    }

    /** Writes the buffered rows, if there are any. */
    public void flushRowGroup() {
        beginChange();
        if (bufferedRows > 0) {
            endPages();
            try (Scratch scratch = Scratch.borrow()) {
                writeRowGroup(scratch);
                file.flush(scratch);
            }
        }
        usable = true;
    }

    @Override
    public Written finish() {
        beginChange();
        endPages();
        try (Scratch scratch = Scratch.borrow()) {
            writeRowGroup(scratch);
            file.finish(schema, scratch);
        }
        return new Written(
                file.position(),
                rows,
                Arrays.stream(fields).map(FieldWriter::bounds).toList());
    }

    private void endPages() {
        for (FieldWriter field : fields) {
            field.endPages();
        }
    }

    private void writeRowGroup(Scratch scratch) {
        file.begin(scratch);
        if (bufferedRows > 0) {
            for (FieldWriter field : fields) {
                field.writeTo(file, scratch);
            }
            file.endRowGroup(bufferedRows);
            held.clear();
            bufferedRows = 0;
        }
    }

    private void beginChange() {
        if (!usable) {
            throw new IllegalStateException("The writer of %s has finished, failed or been closed.".formatted(path));
        }
        usable = false;
    }

    @Override
    public void close() {
        usable = false;
        fields = new FieldWriter[0];
        held.clear();
        file.close();
    }
}
