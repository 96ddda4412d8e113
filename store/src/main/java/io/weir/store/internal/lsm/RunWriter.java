package io.weir.store.internal.lsm;

import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.lookup.IndexFolder;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one sorted run as files of the target size, each with its key index if flushes will probe it. One thread only. */
final class RunWriter implements AutoCloseable {
    private final BucketFiles files;
    private final int level;
    private final boolean compacted;
    private final Consumer<DataFile> written;
    private @Nullable KeyedFileWriter file;
    private IndexFolder.@Nullable Builder index;

    RunWriter(BucketFiles files, int level, boolean compacted, Consumer<DataFile> written) {
        this.files = files;
        this.level = level;
        this.compacted = compacted;
        this.written = written;
    }

    /** Writes the rest of a run, and ends the file. */
    void writeAll(Run run) {
        run.forEach(files.fields(), this::write);
        endFile();
    }

    /** Writes the run's next records, of which there is at least one. */
    void write(Records records) {
        KeyedFileWriter open = file == null ? startFile() : file;
        open.write(records);
        if (index != null) {
            index.write(records);
        }
        // In level 0 each file would count as a run of its own.
        if (level > 0 && open.estimatedSize() >= files.schema().targetFileSize()) {
            endFile();
        }
    }

    @Override
    public void close() {
        if (index != null) {
            index.close();
            index = null;
        }
        if (file != null) {
            file.close();
            file = null;
        }
    }

    private KeyedFileWriter startFile() {
        index = BucketFiles.indexContent(files.schema())
                .filter(content -> level > 0)
                .map(content -> new IndexFolder(files.dir()).build(content, files.schema()))
                .orElse(null);
        file = new KeyedFileWriter(files, BucketFiles.DATA, level);
        return file;
    }

    void endFile() {
        if (file != null) {
            DataFile finished = file.finish(compacted);
            written.accept(finished);
            if (index != null) {
                index.finish(finished);
            }
            close();
        }
    }
}
