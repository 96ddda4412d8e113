package io.weir.store.internal.lsm;

import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import io.weir.store.internal.file.DataFile;
import java.util.List;

/** Joins files of an append table. */
record SmallFileCompaction(List<DataFile> inputs) implements Compaction {
    @Override
    public void run(BucketFiles files, Draft draft, Runnable checkpoint) {
        BucketFiles target = files.covering(inputs);
        draft.remove(files.bucket(), inputs);
        Batch rows = new Batch(target.fields());
        try (Cursor cursor = target.reader().concatenate(inputs, target.fields());
                AppendWriter writer = new AppendWriter(target, true, draft)) {
            while (cursor.next(rows)) {
                checkpoint.run();
                writer.write(rows, 0, rows.size());
            }
            writer.endFile();
        }
    }
}
