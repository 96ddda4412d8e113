package io.weir.store.internal.lsm;

import io.weir.store.internal.file.DataFile;
import java.util.List;

/** A planned rewrite of some files of one bucket. It may run on any thread. */
public sealed interface Compaction permits RunCompaction, SmallFileCompaction {
    /** The files that it replaces or moves. */
    List<DataFile> inputs();

    /**
     * Writes the new files, and records the change in {@code draft}.
     *
     * @param checkpoint is called often, and may throw to end the work
     */
    void run(BucketFiles files, EditDraft draft, Runnable checkpoint);
}
