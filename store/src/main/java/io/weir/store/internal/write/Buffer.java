package io.weir.store.internal.write;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.LongColumn;
import io.weir.store.internal.key.RowPacker;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.lookup.Probe;
import io.weir.store.internal.merge.Keep;
import io.weir.store.internal.merge.RecordOrder;
import io.weir.store.internal.merge.Sorter;
import io.weir.store.internal.merge.TieSorter;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.route.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Keyed rows on the heap, in arrival order. A record is named by its {@link Sorter#position} among the chunks of keys,
 * which are small enough never to be copied at length.
 */
final class Buffer {
    /** Keeps positions within an int, whatever the budget. */
    private static final int MOST_CHUNKS = 1 << 16;

    private final Intake intake;
    private final RowPages pages = new RowPages();
    private final @Nullable Repeats repeats;
    private final @Nullable TieSorter ties;
    private final List<KeyChunk> chunks = new ArrayList<>();

    private @Nullable KeySet keySet;
    private Sorter.@Nullable Sorted order;
    private int size;
    private long bytesBeforeLastChunk;

    Buffer(TableSchema schema, Intake intake) {
        this.intake = intake;
        repeats = schema.merging().usesOlderRecords() ? new Repeats() : null;

        RecordOrder recordOrder = schema.merging().order(schema.schema().fields());
        ties = recordOrder.isByArrival()
                ? null
                : new TieSorter(recordOrder, schema.schema().fields());
    }

    /** Copies the group's rows. */
    void add(Slice slice, Routes.Group group) {
        BytesColumn chunk = chunkWithRoom(slice, group.size()).keys();
        for (int i = 0; i < group.size(); i++) {
            int key = group.row(i) - slice.first();
            if (keySet != null) {
                remember(keySet, slice.keys(), key, SortKeys.hash(slice.keys(), key), nextPosition(chunk));
            }
            append(slice.keys(), key, chunk);
        }
        store(slice.rows(), group.size(), group::row);
    }

    /** Copies the first row of each key that the probe has not found, and returns how many that were. */
    int addNew(Slice slice, Probe probe) {
        KeySet known = keySet();
        BytesColumn chunk = chunkWithRoom(slice, probe.missing()).keys();
        int[] taken = intake.rows(probe.size());
        int count = 0;
        for (int i = 0; i < probe.size(); i++) {
            int key = probe.row(i);
            if (!probe.isFound(i) && known.get(slice.keys(), key, probe.hash(i)) == KeySet.ABSENT) {
                remember(known, slice.keys(), key, probe.hash(i), nextPosition(chunk));
                append(slice.keys(), key, chunk);
                taken[count++] = slice.first() + key;
            }
        }

        store(slice.rows(), count, i -> taken[i]);
        return count;
    }

    boolean has(BytesColumn keys, int row, long hash) {
        return keySet().get(keys, row, hash) != KeySet.ABSENT;
    }

    /** Appends the key's last record, with its kind, if it has one. */
    boolean find(BytesColumn keys, int row, long hash, Batch into) {
        int position = keySet().get(keys, row, hash);
        if (position != KeySet.ABSENT) {
            appendRows(into, position);
        }
        return position != KeySet.ABSENT;
    }

    /** Appends all records of a key, in the order of their arrival. Only where older records count. */
    void gather(BytesColumn keys, int row, long hash, Batch into) {
        appendRows(into, Objects.requireNonNull(repeats).endingIn(keySet().get(keys, row, hash)));
    }

    boolean isEmpty() {
        return size == 0;
    }

    boolean isAtCapacity() {
        return chunks.size() >= MOST_CHUNKS;
    }

    /** An upper bound on the heap that it holds and that sorting it will need. */
    long bytes() {
        return pages.bytes()
                + bytesBeforeLastChunk
                + (chunks.isEmpty() ? 0 : lastChunk().bytes())
                + (keySet == null ? 0 : keySet.bytes())
                + (repeats == null ? 0 : repeats.bytes())
                + (ties == null ? 0 : ties.bytes());
    }

    /** The records in key order, each key's in the order in which they are folded. Valid until the buffer changes. */
    BufferScan sorted(Keep keep, long sequence) {
        BytesColumn[] keys = chunks.stream().map(KeyChunk::keys).toArray(BytesColumn[]::new);
        if (order == null) {
            order = Sorter.sort(keys);
            if (ties != null) {
                ties.sort(order);
            }
        }
        LongColumn[] addresses = chunks.stream().map(KeyChunk::addresses).toArray(LongColumn[]::new);
        return new BufferScan(keys, addresses, pages, order, keep, sequence);
    }

    /** Hands its memory on to other work. It may not be used afterwards. */
    void discard() {
        pages.giveBack();
        chunks.forEach(KeyChunk::giveBack);
        chunks.clear();
        if (keySet != null) {
            keySet.giveBack();
        }
    }

    private static void append(BytesColumn keys, int row, BytesColumn chunk) {
        chunk.append(keys.bytes(), keys.start(row), keys.length(row));
    }

    private int nextPosition(BytesColumn lastChunk) {
        return Sorter.position(chunks.size() - 1, lastChunk.size());
    }

    private void store(Batch rows, int count, IntUnaryOperator which) {
        order = null;
        size += count;
        LongColumn addresses = lastChunk().addresses();
        RowPacker packer = intake.packer;
        packer.start(rows, count, which);
        while (packer.next()) {
            addresses.append(pages.add(packer, rows.kind(packer.row())));
        }

        if (ties != null) {
            ties.add(chunks.size() - 1, rows, count, which);
        }
    }

    private void appendRows(Batch into, int... positions) {
        for (int position : positions) {
            long address = chunks.get(Sorter.chunk(position)).addresses().getLong(Sorter.row(position));
            pages.read(address, intake.unpacker, into);
        }
        intake.unpacker.flush(into);
    }

    private void remember(KeySet known, BytesColumn keys, int row, long hash, int position) {
        if (repeats != null) {
            repeats.link(position, known.get(keys, row, hash));
        }
        known.put(keys, row, hash, position);
    }

    private KeyChunk chunkWithRoom(Slice slice, int rows) {
        if (chunks.isEmpty() && rows <= KeyChunk.FEW) {
            chunks.add(KeyChunk.forFew());
        } else if (chunks.isEmpty() || !lastChunk().hasRoom(rows)) {
            bytesBeforeLastChunk += chunks.isEmpty() ? 0 : lastChunk().bytes();
            chunks.add(KeyChunk.forMany(slice.keys()));
            pages.expectMany();
        }
        return lastChunk();
    }

    private KeyChunk lastChunk() {
        return chunks.get(chunks.size() - 1);
    }

    /** Built at first need, as most tables never look into their buffer. */
    private KeySet keySet() {
        if (keySet == null) {
            keySet = new KeySet(chunks);
            for (int chunk = 0; chunk < chunks.size(); chunk++) {
                BytesColumn keys = chunks.get(chunk).keys();
                for (int row = 0; row < keys.size(); row++) {
                    remember(keySet, keys, row, SortKeys.hash(keys, row), Sorter.position(chunk, row));
                }
            }
        }
        return keySet;
    }
}
