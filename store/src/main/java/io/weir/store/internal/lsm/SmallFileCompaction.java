package io.weir.store.internal.lsm;

import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import io.weir.store.internal.file.DataFile;
import java.util.List;

/** Joins files of an append table. */
record SmallFileCompaction(List<DataFile> inputs) implements Compaction {
    @Override
    public void run(BucketFiles files, EditDraft draft, Runnable checkpoint) {
        BucketFiles target = files.covering(inputs);
        draft.remove(files.bucket(), inputs);
        try (AppendWriter writer = new AppendWriter(target, true, draft)) {
            // Files end by their inputs' true sizes. An estimate could end them small, to be picked again for ever.
            long bytes = 0;
            for (DataFile input : inputs) {
                copy(input, target, writer, checkpoint);
                bytes += input.size();
                if (bytes >= files.schema().targetFileSize()) {
                    writer.endFile();
                    bytes = 0;
                }
            }
            writer.endFile();
        }
    }

    private static void copy(DataFile input, BucketFiles target, AppendWriter writer, Runnable checkpoint) {
        Batch rows = new Batch(target.fields());
        try (Cursor cursor = target.reader().concatenate(List.of(input), target.fields())) {
            while (cursor.next(rows)) {
                checkpoint.run();
                writer.write(rows, 0, rows.size());
            }
        }
    }
}
