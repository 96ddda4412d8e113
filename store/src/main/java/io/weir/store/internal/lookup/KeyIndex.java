package io.weir.store.internal.lookup;

import io.weir.store.data.Batch;
import io.weir.store.data.BytesColumn;
import io.weir.store.data.Field;
import io.weir.store.internal.key.RowCodec;
import io.weir.store.internal.key.RowUnpacker;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sorted records in a mapped local file, found by hash. It indexes a data file, or holds spilled rows. One thread only. */
public final class KeyIndex implements AutoCloseable {
    private static final Segment[] NONE = new Segment[0];

    /** Segments share mappings, of which the operating system allows only so many. */
    private static final int MAPPING_BYTES = 1 << 30;

    private final List<MappedByteBuffer> mappings;
    private Segment[] segments;

    private interface Filling {
        void writeTo(KeyIndexWriter writer) throws IOException;
    }

    private KeyIndex(List<MappedByteBuffer> mappings, List<Segment> segments) {
        this.mappings = mappings;
        this.segments = segments.toArray(NONE);
    }

    /** Writes a run, rows included, to a file that disappears when the index is closed. */
    public static KeyIndex spill(Run run, List<Field> fields, Path folder) {
        return spill(folder, writer -> {
            Records records = Records.borrow(fields);
            while (run.next(records)) {
                writer.write(records);
            }
            records.giveBack();
        });
    }

    /** The same for rows that need no encoding. */
    public static KeyIndex spill(PackedRun run, Path folder) {
        return spill(folder, writer -> writer.write(run));
    }

    private static KeyIndex spill(Path folder, Filling filling) {
        try (FileChannel channel = LocalFiles.openNameless(folder)) {
            KeyIndexWriter writer = new KeyIndexWriter(channel, IndexFolder.Content.ROWS);
            filling.writeTo(writer);
            writer.finish();
            return mapNew(channel, channel.size());
        } catch (IOException e) {
            throw LocalFiles.failure(folder, e);
        }
    }

    static KeyIndex mapNew(FileChannel channel, long length) throws IOException {
        return map(channel, length).orElseThrow(() -> new IOException("a new file is damaged"));
    }

    /** Maps the segments in the first {@code length} bytes. Empty if any is damaged. */
    static Optional<KeyIndex> map(FileChannel channel, long length) throws IOException {
        List<MappedByteBuffer> mappings = new ArrayList<>();
        List<Segment> segments = new ArrayList<>();
        ByteBuffer header = ByteBuffer.allocate(Segment.HEADER_BYTES).order(Segment.ORDER);
        long start = 0;
        long mappedFrom = 0;
        long mappedTo = 0;
        while (start < length && channel.read(header.clear(), start) == Segment.HEADER_BYTES) {
            long size = Segment.length(header);
            if (size <= Segment.HEADER_BYTES || size > Math.min(Integer.MAX_VALUE, length - start)) {
                break;
            }
            if (start + size > mappedTo) {
                mappedFrom = start;
                mappedTo = Math.min(length, start + Math.max(size, MAPPING_BYTES));
                mappings.add(channel.map(FileChannel.MapMode.READ_ONLY, start, mappedTo - start));
            }
            ByteBuffer bytes = mappings.get(mappings.size() - 1).slice((int) (start - mappedFrom), (int) size);
            if (!Segment.isIntact(bytes.order(Segment.ORDER))) {
                break;
            }
            segments.add(new Segment(bytes));
            start += size;
        }
        if (start != length) {
            mappings.forEach(LocalFiles::unmap);
            return Optional.empty();
        }
        return Optional.of(new KeyIndex(mappings, segments));
    }

    /** Points {@code hit} at the key's last record, if it has one. */
    public boolean find(BytesColumn keys, int row, long hash, Hit hit) {
        Segment segment = segmentOf(keys, row);
        int entry = segment == null ? Segment.ABSENT : segment.find(keys, row, hash);
        if (segment != null && entry != Segment.ABSENT) {
            hit.set(segment, entry);
        }
        return entry != Segment.ABSENT;
    }

    /** The segment that would hold the key's last record; null if the index is empty. */
    @Nullable
    Segment segmentOf(BytesColumn keys, int row) {
        int low = 0;
        int high = segments.length - 1;
        long word = low < high ? SortKeys.word(keys, row, 0) : 0;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (segments[middle].startsAfter(keys, row, word)) {
                high = middle - 1;
            } else {
                low = middle;
            }
        }
        return high < 0 ? null : segments[low];
    }

    /** Appends all records of a key, in their order and with their kinds. */
    public void gather(BytesColumn keys, int row, long hash, RowCodec codec, Batch into) {
        for (Segment segment : segments) {
            int entry = segment.findFirst(keys, row, hash);
            while (entry != Segment.ABSENT && segment.hasKey(entry, keys, row)) {
                segment.appendRow(entry, codec, into);
                entry = segment.after(entry);
            }
        }
    }

    /** Reads the records back under one sequence number: all, or each key's last. Valid while the index is open. */
    public Run scan(long sequence, boolean lastOnly) {
        return new Scan(sequence, lastOnly);
    }

    @Override
    public void close() {
        segments = NONE;
        mappings.forEach(LocalFiles::unmap);
        mappings.clear();
    }

    private final class Scan implements Run {
        private final RowUnpacker unpacker = new RowUnpacker();
        private final long sequence;
        private final boolean lastOnly;
        private int segment;
        private int entry = Segment.HEADER_BYTES;

        Scan(long sequence, boolean lastOnly) {
            this.sequence = sequence;
            this.lastOnly = lastOnly;
        }

        @Override
        public boolean next(Records into) {
            into.clear();
            BytesColumn keys = into.keys();
            long bytes = 0;
            while (segment < segments.length && keys.size() < Records.STEP_ROWS && bytes < Records.STEP_BYTES) {
                Segment from = segments[segment];
                int at = entry;
                from.appendKey(at, keys);
                advance();
                if (lastOnly && segment < segments.length && segments[segment].hasKey(entry, keys, keys.size() - 1)) {
                    keys.truncate(keys.size() - 1);
                } else {
                    from.queueRow(at, from.kind(at), unpacker, into.rows());
                    bytes += from.rowLength(at);
                }
            }
            unpacker.flush(into.rows());
            into.number(sequence);
            return into.size() > 0;
        }

        private void advance() {
            entry = segments[segment].after(entry);
            if (entry == Segment.ABSENT) {
                segment++;
                entry = Segment.HEADER_BYTES;
            }
        }
    }
}
