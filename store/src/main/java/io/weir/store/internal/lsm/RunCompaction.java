package io.weir.store.internal.lsm;

import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.merge.Keep;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.read.SortedRun;
import java.util.Arrays;
import java.util.List;

/**
 * Merges runs that are neighbours in age into one level. A large file that overlaps no other only moves.
 *
 * @param runs newest first
 * @param dropsRetractions true when no older run remains for them to hide
 */
record RunCompaction(List<SortedRun> runs, int level, boolean dropsRetractions) implements Compaction {
    @Override
    public List<DataFile> inputs() {
        return runs.stream().flatMap(run -> run.dataFiles().stream()).toList();
    }

    @Override
    public void run(BucketFiles files, EditDraft draft, Runnable checkpoint) {
        BucketFiles target = files.covering(inputs());
        List<SortedRun.KeyedFile> sorted = runs.stream()
                .flatMap(run -> run.files().stream())
                .sorted(SortedRun.BY_FIRST_KEY)
                .toList();
        int unwritten = 0;
        byte[] reach = null;
        for (int i = 0; i < sorted.size(); i++) {
            SortedRun.KeyedFile file = sorted.get(i);
            boolean isAlone = (reach == null || precedes(reach, file.first()))
                    && (i + 1 == sorted.size()
                            || precedes(file.last(), sorted.get(i + 1).first()));
            if (isAlone && BucketFiles.isLarge(files.schema(), file.file()) && canMove(file.file())) {
                rewrite(sorted.subList(unwritten, i), target, draft, checkpoint);
                move(file.file(), files.bucket(), draft);
                unwritten = i + 1;
            }
            reach = reach == null || precedes(reach, file.last()) ? file.last() : reach;
        }
        rewrite(sorted.subList(unwritten, sorted.size()), target, draft, checkpoint);
    }

    private boolean canMove(DataFile file) {
        return !(dropsRetractions && file.mayRetract());
    }

    private void move(DataFile file, BucketId bucket, EditDraft draft) {
        if (file.level() != level) {
            draft.move(bucket, file, level);
        }
    }

    private void rewrite(List<SortedRun.KeyedFile> section, BucketFiles files, EditDraft draft, Runnable checkpoint) {
        if (section.isEmpty()) {
            return;
        }
        if (section.size() == 1 && canMove(section.get(0).file())) {
            move(section.get(0).file(), files.bucket(), draft);
            return;
        }
        List<DataFile> inputs = section.stream().map(SortedRun.KeyedFile::file).toList();
        draft.remove(files.bucket(), inputs);
        List<SortedRun> parts = SortedRun.of(inputs, files.schema().keyFields());
        try (Run merged = files.reader().merge(parts, files.fields(), Keep.NEWEST, dropsRetractions);
                RunWriter writer = new RunWriter(files, level, true, file -> draft.addData(files.bucket(), file))) {
            writer.writeAll(into -> {
                checkpoint.run();
                return merged.next(into);
            });
        }
    }

    private static boolean precedes(byte[] left, byte[] right) {
        return Arrays.compareUnsigned(left, right) < 0;
    }
}
