package io.weir.store.internal.route;

import io.weir.store.internal.key.BinaryRow;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.Edit;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.Version;
import io.weir.store.internal.option.Options;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Assigns dynamic buckets slot by slot. It reads a slot's hash indexes only when it needs them. */
final class DynamicAssigner implements Assigner {
    private final TableDir dir;
    private final Options options;
    private final BinaryRow partition;
    private Division division = Division.whole();
    private @Nullable SlotBuckets[] loaded = new SlotBuckets[1];

    DynamicAssigner(TableDir dir, Options options, BinaryRow partition) {
        this.dir = dir;
        this.options = options;
        this.partition = partition;
    }

    @Override
    public int locate(int hash, Version version) {
        int slot = Division.slotOfHash(hash, loaded.length);
        int bucket = buckets(slot, version).locate(hash);
        // A key that is new to another writer's slot may be waiting to be staged or applied.
        return bucket == NONE && !division.owned().get(slot) ? slot : bucket;
    }

    @Override
    public int assign(int hash, Version version) {
        int slot = Division.slotOfHash(hash, loaded.length);
        return division.owned().get(slot) ? buckets(slot, version).assign(hash) : slot;
    }

    @Override
    public Assigner catchUp(Version version, Division current) {
        if (current.slots() != loaded.length) {
            close();
            loaded = new SlotBuckets[current.slots()];
        }
        for (int slot = 0; slot < loaded.length; slot++) {
            SlotBuckets buckets = loaded[slot];
            if (buckets != null && !buckets.isCurrent(version)) {
                loaded[slot] = null;
                buckets.close();
            }
        }
        division = current;
        return this;
    }

    @Override
    public void flush(Consumer<Edit> written) {
        Stream.of(loaded).filter(Objects::nonNull).forEach(buckets -> buckets.flush(written));
    }

    @Override
    public void close() {
        Stream.of(loaded).filter(Objects::nonNull).forEach(SlotBuckets::close);
    }

    private SlotBuckets buckets(int slot, Version version) {
        SlotBuckets buckets = loaded[slot];
        if (buckets == null) {
            buckets = new SlotBuckets(dir, options, new BucketId(partition, slot), loaded.length, version);
            loaded[slot] = buckets;
        }
        return buckets;
    }
}
