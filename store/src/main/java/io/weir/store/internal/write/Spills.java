package io.weir.store.internal.write;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Field;
import io.weir.store.internal.lookup.Hit;
import io.weir.store.internal.lookup.KeyIndex;
import io.weir.store.internal.merge.Keep;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.merge.RunMerger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A bucket's rows that outgrew memory, as sorted runs in the cache folder. They are merged in tiers, so stay few. */
final class Spills implements AutoCloseable {
    private static final int FAN_IN = 8;

    private final List<Field> fields;
    private final Keep keep;
    private final Path folder;
    private final List<Spill> oldestFirst = new ArrayList<>();

    private record Spill(KeyIndex index, int tier) {}

    /** {@code keep} says whether replaced records are still of use. */
    Spills(List<Field> fields, Keep keep, Path folder) {
        this.fields = fields;
        this.keep = keep;
        this.folder = folder;
    }

    boolean isEmpty() {
        return oldestFirst.isEmpty();
    }

    /** Stores a buffer's records, or fails and stores none. */
    void add(Buffer buffer) {
        int tier = 0;
        int from = oldestFirst.size();
        while (from >= FAN_IN - 1 && oldestFirst.get(from - (FAN_IN - 1)).tier == tier) {
            from -= FAN_IN - 1;
            tier++;
        }
        List<Spill> merged = oldestFirst.subList(from, oldestFirst.size());
        KeyIndex index = KeyIndex.spill(merge(merged, buffer, keep, 0), fields, folder);
        merged.forEach(spill -> spill.index.close());
        merged.clear();
        oldestFirst.add(new Spill(index, tier));
    }

    /** Points {@code hit} at the key's last record, if it has one. */
    boolean find(BytesColumn keys, int row, long hash, Hit hit) {
        for (int i = oldestFirst.size() - 1; i >= 0; i--) {
            if (oldestFirst.get(i).index.find(keys, row, hash, hit)) {
                return true;
            }
        }
        return false;
    }

    /** All spilled records and then the buffer's, in key order. */
    Run mergeWith(Buffer buffer, Keep wanted, long sequence) {
        return merge(oldestFirst, buffer, wanted, sequence);
    }

    @Override
    public void close() {
        oldestFirst.forEach(spill -> spill.index.close());
        oldestFirst.clear();
    }

    private Run merge(List<Spill> spills, Buffer buffer, Keep wanted, long sequence) {
        List<Run> runs = new ArrayList<>();
        spills.forEach(spill -> runs.add(spill.index.scan(sequence, wanted == Keep.NEWEST)));
        runs.add(buffer.sorted(wanted, sequence));
        return runs.size() == 1 ? runs.get(0) : new RunMerger(runs, fields, wanted, false);
    }
}
