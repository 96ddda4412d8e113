package io.weir.store.internal.inbox;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.weir.store.api.Storage;
import io.weir.store.data.Column;
import io.weir.store.data.RowKind;
import io.weir.store.internal.key.RowCodec;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.meta.Staged;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes one inbox file, section after section. A section is a series of blocks: three big-endian ints, for the row
 * count, the raw length and the stored length, then a zstd frame with a checksum. Each row in it is a kind's code and
 * then the row as {@link RowCodec} has it. One thread only.
 */
public final class InboxWriter implements AutoCloseable {
    static final int BLOCK_HEADER_BYTES = 3 * Integer.BYTES;

    /** The rows are read once, seconds later, so time matters more than size. */
    private static final int ZSTD_LEVEL = -1;

    private final TableDir dir;
    private final TableSchema schema;
    private final String name;
    private final Storage.Output output;
    private final ZstdCompressCtx compressor =
            new ZstdCompressCtx().setLevel(ZSTD_LEVEL).setChecksum(true);
    private final RowCodec codec = new RowCodec();
    private final Map<Integer, Staged.Section> sections = new TreeMap<>();
    private ByteBuffer raw = ByteBuffer.allocate(1 << 12);
    private int rows;
    private long size;
    private int slot = -1;
    private long sectionStart;

    public InboxWriter(TableDir dir, TableSchema schema) {
        this.dir = dir;
        this.schema = schema;
        this.name = dir.newName("batch", "");
        this.output = dir.storage().create(dir.files().path(Staged.path(name)));
    }

    /** Adds a run to a slot's section. All runs of one slot must come together. */
    public void write(int runSlot, Run run) {
        if (runSlot != slot) {
            endSection();
            slot = runSlot;
        }
        run.forEach(schema.schema().fields(), records -> {
            Column[] columns = records.rows().columns();
            for (int row = 0; row < records.size(); row++) {
                add(records.rows().kind(row), codec.encode(columns, row));
            }
        });
    }

    /** Completes the file, and describes it. */
    public Staged finish(int slots, String source, Map<String, Long> from) {
        endSection();
        output.finish();
        return new Staged(name, size, schema.id(), slots, dir.env().clock().millis(), source, from, sections);
    }

    @Override
    public void close() {
        compressor.close();
        output.close();
    }

    private void add(RowKind kind, int length) {
        if (raw.remaining() <= length) {
            raw = ByteBuffer.allocate(Math.max(2 * raw.capacity(), raw.position() + length + 1))
                    .put(raw.flip());
        }
        raw.put(kind.code()).put(codec.bytes(), 0, length);
        if (++rows == Records.STEP_ROWS || raw.position() >= Records.STEP_BYTES) {
            endBlock();
        }
    }

    private void endBlock() {
        if (rows == 0) {
            return;
        }
        byte[] block = new byte[BLOCK_HEADER_BYTES + (int) Zstd.compressBound(raw.position())];
        int stored = compressor.compressByteArray(
                block, BLOCK_HEADER_BYTES, block.length - BLOCK_HEADER_BYTES, raw.array(), 0, raw.position());
        ByteBuffer.wrap(block).putInt(rows).putInt(raw.position()).putInt(stored);
        output.write(block, 0, BLOCK_HEADER_BYTES + stored);
        size += BLOCK_HEADER_BYTES + stored;
        raw.clear();
        rows = 0;
    }

    private void endSection() {
        endBlock();
        if (size > sectionStart) {
            sections.put(slot, new Staged.Section(sectionStart, size - sectionStart));
            sectionStart = size;
        }
    }
}
