package io.weir.store.internal.write;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Field;
import io.weir.store.internal.key.RowCodec;
import io.weir.store.internal.lookup.Hit;
import io.weir.store.internal.lookup.KeyIndex;
import io.weir.store.internal.merge.Keep;
import io.weir.store.internal.merge.Merging;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.merge.RunMerger;
import io.weir.store.internal.meta.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A bucket's rows that outgrew memory, as sorted runs in the cache folder. They are merged in tiers, so stay few. */
final class Spills implements AutoCloseable {
    private static final int FAN_IN = 8;

    private final List<Field> fields;
    private final Merging merging;
    private final Keep keep;
    private final Path folder;
    private final List<Spill> oldestFirst = new ArrayList<>();

    private record Spill(KeyIndex index, int tier) {}

    /** {@code keep} says whether replaced records are still of use, as all are where the merge engine combines them. */
    Spills(TableSchema schema, Keep keep, Path folder) {
        fields = schema.schema().fields();
        merging = schema.merging();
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
        KeyIndex index = merged.isEmpty()
                ? KeyIndex.spill(buffer.sorted(keep, 0), folder)
                : KeyIndex.spill(merge(merged, buffer, keep, 0), fields, folder);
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

    /** Appends all spilled records of a key, the oldest spill's first. */
    void gather(BytesColumn keys, int row, long hash, RowCodec codec, Batch into) {
        oldestFirst.forEach(spill -> spill.index.gather(keys, row, hash, codec, into));
    }

    /** The spilled records and the buffer's, in key order: all of them, or each key's result. */
    Run mergeWith(Buffer buffer, Keep wanted, long sequence) {
        return merge(oldestFirst, buffer, wanted, sequence);
    }

    @Override
    public void close() {
        oldestFirst.forEach(spill -> spill.index.close());
        oldestFirst.clear();
    }

    private Run merge(List<Spill> spills, Buffer buffer, Keep wanted, long sequence) {
        if (wanted == Keep.NEWEST && merging.combines()) {
            return merging.merge(List.of(merge(spills, buffer, Keep.ALL, sequence)), fields, false);
        }
        List<Run> runs = new ArrayList<>();
        spills.forEach(spill -> runs.add(spill.index.scan(sequence, wanted == Keep.NEWEST)));
        runs.add(buffer.sorted(wanted, sequence));
        return runs.size() == 1 ? runs.get(0) : new RunMerger(runs, fields, merging.order(fields), wanted, false);
    }
}
