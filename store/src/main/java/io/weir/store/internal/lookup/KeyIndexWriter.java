package io.weir.store.internal.lookup;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.internal.key.EventTimes;
import io.weir.store.internal.key.RowPacker;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.memory.SpareArrays;
import io.weir.store.internal.merge.Records;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Writes sorted records as {@link Segment}s. It leaves the channel open. One thread only. */
final class KeyIndexWriter {
    /** Few enough that the slots stay in the processor's cache while they are filled. */
    private static final int SEGMENT_ENTRIES = 1 << 16;

    private static final int SEGMENT_BYTES = 64 << 20;
    private static final int KEYS_PER_BLOOM_WORD = 4;

    private final IndexOutput out;
    private final boolean withRows;
    private final int positionBytes;
    private final @Nullable String timeField;
    private final RowPacker packer = new RowPacker();
    private long[] hashes = new long[64];
    private int[] offsets = new int[64];
    private int entries;
    private int position;
    private long segmentStart;

    KeyIndexWriter(FileChannel channel, IndexFolder.Content content) {
        this(channel, content, "");
    }

    KeyIndexWriter(FileChannel channel, IndexFolder.Content content, String timeField) {
        out = new IndexOutput(channel);
        this.timeField = content == IndexFolder.Content.TIMES ? timeField : null;
        withRows = content == IndexFolder.Content.ROWS;
        positionBytes = content == IndexFolder.Content.KEYS || content == IndexFolder.Content.TIMES ? 0 : Integer.BYTES;
    }

    void write(Records records) throws IOException {
        write(records, 0, records.size(), position);
    }

    /** Writes records {@code from} (included) to {@code to} (excluded), the first of which has this place in its file. */
    void write(Records records, int from, int to, int firstPosition) throws IOException {
        position = firstPosition;
        Column[] columns = records.rows().columns();
        BytesColumn keys = records.keys();
        Column times = timeField == null
                ? null
                : columns[
                        records.rows().fields().stream()
                                .map(Field::name)
                                .toList()
                                .indexOf(timeField)];
        packer.start(records.rows(), to - from, i -> from + i);
        for (int row = from; row < to; row++) {
            int rowLength = withRows && packer.next() ? packer.length() : times == null ? 0 : Long.BYTES;
            beginEntry(keys, row, records.rows().kind(row), rowLength);
            if (withRows) {
                out.put(packer.bytes(), packer.offset(), rowLength);
            } else if (times != null) {
                out.putLong(EventTimes.millis(times, row));
            }
            endEntry();
        }
    }

    /** Writes all of a run. The index must hold rows. */
    void write(PackedRun run) throws IOException {
        BytesColumn keys = SortKeys.newColumn();
        while (run.nextKeys(keys)) {
            for (int row = 0; row < keys.size(); row++) {
                beginEntry(keys, row, run.kind(row), run.length(row));
                out.put(run.bytes(row), run.offset(row), run.length(row));
                endEntry();
            }
        }
    }

    /** Writes out all that is buffered, and then the trailer. Nothing may be written afterwards. */
    void finish(byte... trailer) throws IOException {
        if (entries > 0) {
            endSegment();
        }
        out.put(trailer, 0, trailer.length);
        out.finish();
        hashes = SpareArrays.giveBack(hashes);
        offsets = SpareArrays.giveBack(offsets);
    }

    /** Writes all that comes before the row. */
    private void beginEntry(BytesColumn keys, int row, RowKind kind, int rowLength) throws IOException {
        if (entries == 0) {
            beginSegment();
        }
        remember(keys, row);
        out.putInt(keys.length(row));
        out.putInt(rowLength + positionBytes);
        out.putByte(kind.code());
        out.put(keys.bytes(), keys.start(row), keys.length(row));
    }

    private void endEntry() throws IOException {
        if (positionBytes > 0) {
            out.putInt(position++);
        }
        if (entries == SEGMENT_ENTRIES || segmentLength() >= SEGMENT_BYTES) {
            endSegment();
        }
    }

    private void beginSegment() throws IOException {
        segmentStart = out.position();
        out.put(new byte[Segment.HEADER_BYTES], 0, Segment.HEADER_BYTES);
        out.resetChecksum();
    }

    private int segmentLength() {
        return Math.toIntExact(out.position() - segmentStart);
    }

    private void endSegment() throws IOException {
        ByteBuffer header = ByteBuffer.allocate(Segment.HEADER_BYTES).order(Segment.ORDER);
        header.putInt(segmentLength() - Segment.HEADER_BYTES);
        header.putInt(putSlots()).putInt(putBloom());
        CRC32C checksum = out.checksum();
        checksum.update(header.array(), 0, header.position());
        out.patch(segmentStart, header.putInt((int) checksum.getValue()).array());
        entries = 0;
    }

    private void remember(BytesColumn keys, int row) {
        long hash = SortKeys.hash(keys, row);
        if (entries > 1 && row > 1 && hash == hashes[entries - 2] && SortKeys.compare(keys, row - 2, keys, row) == 0) {
            entries--; // Only a key's first and last entries need slots.
        }
        if (entries == hashes.length) {
            hashes = SpareArrays.doubled(hashes);
            offsets = SpareArrays.doubled(offsets);
        }
        hashes[entries] = hash;
        offsets[entries++] = segmentLength();
    }

    /** Returns their number. It goes backwards, so that a search meets a repeated key's last entry first. */
    private int putSlots() throws IOException {
        int count = entries + entries / 2 + 1;
        long[] slots = zeros(count);
        for (int entry = entries - 1; entry >= 0; entry--) {
            int at = Segment.spread(hashes[entry], count);
            while (slots[at] != 0) {
                at = at + 1 == count ? 0 : at + 1;
            }
            slots[at] = Segment.slot(hashes[entry], offsets[entry]);
        }
        out.put(slots, count);
        SpareArrays.giveBack(slots);
        return count;
    }

    /** Returns the number of its words. */
    private int putBloom() throws IOException {
        int count = entries / KEYS_PER_BLOOM_WORD + 1;
        long[] bloom = zeros(count);
        for (int entry = 0; entry < entries; entry++) {
            bloom[Segment.spread(hashes[entry], count)] |= Segment.bloomBits(hashes[entry]);
        }
        out.put(bloom, count);
        SpareArrays.giveBack(bloom);
        return count;
    }

    /** Segments come in all sizes. With powers of two, the spares keep few arrays for them. */
    private static long[] zeros(int count) {
        return SpareArrays.zeros(Integer.highestOneBit(2 * count - 1));
    }
}
