package io.weir.store.internal.inbox;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import io.weir.store.data.RowKind;
import io.weir.store.internal.key.RowCodec;
import io.weir.store.internal.meta.Staged;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.read.SchemaMapping;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads sections of one inbox file, as {@link InboxWriter} lays them out, into a given schema. One thread only. */
public final class InboxReader implements AutoCloseable {
    /** A section of this size or less takes one request. */
    private static final int READ_AHEAD_BYTES = 2 << 20;

    private final Staged staged;
    private final String description;
    private final Storage.Input input;
    private final RowCodec codec = new RowCodec();
    private final Batch stored;
    private final Batch converted;
    private final @Nullable SchemaMapping mapping;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowEnd;

    public InboxReader(TableDir dir, TableSchema schema, Staged staged) {
        this.staged = staged;
        description = dir.files().describe(Staged.path(staged.file()));
        stored = new Batch(dir.schemas().get(staged.schemaId()).schema().fields());
        converted = new Batch(schema.schema().fields());
        mapping = stored.fields().equals(converted.fields())
                ? null
                : new SchemaMapping(stored.fields(), converted.fields());
        input = dir.storage().open(dir.files().path(Staged.path(staged.file())), staged.size());
    }

    /** Hands a section's rows to {@code sink}, in their order, in a batch that is reused. */
    public void read(Staged.Section section, Consumer<Batch> sink) {
        long end = section.start() + section.length();
        require(section.start() >= 0 && section.length() > 0 && end <= staged.size());
        window = ByteBuffer.allocate(0);
        windowEnd = section.start();
        while (window.hasRemaining() || windowEnd < end) {
            ByteBuffer header = take(InboxWriter.BLOCK_HEADER_BYTES, end);
            int rows = header.getInt();
            int rawLength = header.getInt();
            decode(expand(take(header.getInt(), end), rawLength), rows);
            sink.accept(mapping == null ? stored : convert(mapping));
        }
    }

    @Override
    public void close() {
        input.close();
    }

    private ByteBuffer take(int length, long end) {
        require(length > 0 && length <= window.remaining() + end - windowEnd);
        if (length > window.remaining()) {
            int more = (int) Math.min(end - windowEnd, Math.max(length, READ_AHEAD_BYTES));
            byte[] bytes = new byte[window.remaining() + more];
            window.get(bytes, 0, window.remaining());
            input.read(windowEnd, bytes, bytes.length - more, more);
            windowEnd += more;
            window = ByteBuffer.wrap(bytes);
        }
        ByteBuffer taken = window.slice(window.position(), length);
        window.position(window.position() + length);
        return taken;
    }

    private byte[] expand(ByteBuffer frame, int rawLength) {
        require(Zstd.getFrameContentSize(frame.array(), frame.arrayOffset(), frame.limit()) == rawLength
                && rawLength > 0);
        byte[] raw = new byte[rawLength];
        try {
            require(Zstd.decompressByteArray(raw, 0, rawLength, frame.array(), frame.arrayOffset(), frame.limit())
                    == rawLength);
        } catch (ZstdException e) {
            throw corrupt(e);
        }
        return raw;
    }

    private void decode(byte[] raw, int rows) {
        stored.clear();
        codec.load(ByteBuffer.wrap(raw), 0, raw.length);
        while (codec.position() < raw.length) {
            RowKind kind = RowKind.ofCode(codec.takeByte());
            codec.takeRow(stored);
            stored.endRow(kind);
        }
        require(stored.size() == rows);
    }

    private Batch convert(SchemaMapping toCurrent) {
        converted.clear();
        toCurrent.append(stored, converted);
        return converted;
    }

    private void require(boolean isWellFormed) {
        if (!isWellFormed) {
            throw corrupt(null);
        }
    }

    private WeirException corrupt(@Nullable Throwable cause) {
        return new WeirException(
                WeirException.Kind.CORRUPT,
                "Cannot read the staged rows in %s: the file is damaged. Restore it from a backup."
                        .formatted(description),
                cause);
    }
}
