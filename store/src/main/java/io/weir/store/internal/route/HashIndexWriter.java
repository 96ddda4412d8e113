package io.weir.store.internal.route;

import io.weir.store.api.Storage;
import io.weir.store.internal.file.IndexFile;
import io.weir.store.internal.meta.TableDir;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes a dynamic bucket's next hash index: the hashes of its last one, then the new ones. */
final class HashIndexWriter implements AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 16;

    private final TableDir dir;
    private final @Nullable IndexFile previous;
    private final String name;
    private ByteBuffer added = ByteBuffer.allocate(64);
    private Storage.@Nullable Output output;
    private long hashes;

    HashIndexWriter(TableDir dir, @Nullable IndexFile previous) {
        this.dir = dir;
        this.previous = previous;
        this.name = dir.newName("index", "");
        this.hashes = previous == null ? 0 : previous.size() / Integer.BYTES;
    }

    /** Hands an index to {@code blocks} in pieces of whole hashes. */
    static void read(TableDir dir, IndexFile file, Consumer<ByteBuffer> blocks) {
        byte[] block = new byte[(int) Math.min(BLOCK_BYTES, file.size())];
        try (Storage.Input input = dir.storage().open(dir.indexPath(file.name()), file.size())) {
            for (long position = 0; position < file.size(); position += block.length) {
                int length = (int) Math.min(block.length, file.size() - position);
                input.read(position, block, 0, length);
                blocks.accept(ByteBuffer.wrap(block, 0, length));
            }
        }
    }

    void add(int hash) {
        if (added.position() == BLOCK_BYTES) {
            drain();
        } else if (!added.hasRemaining()) {
            added = ByteBuffer.allocate(2 * added.capacity()).put(added.flip());
        }
        added.putInt(hash);
        hashes++;
    }

    IndexFile finish() {
        try (Storage.Output complete = drain()) {
            complete.finish();
        }
        output = null;
        return new IndexFile(name, hashes * Integer.BYTES, hashes);
    }

    @Override
    public void close() {
        if (output != null) {
            output.close();
        }
    }

    private Storage.Output drain() {
        Storage.Output open = output == null ? start() : output;
        open.write(added.array(), 0, added.position());
        added.clear();
        return open;
    }

    private Storage.Output start() {
        Storage.Output created = dir.storage().create(dir.indexPath(name));
        output = created;
        if (previous != null) {
            read(dir, previous, block -> created.write(block.array(), block.arrayOffset(), block.limit()));
        }
        return created;
    }
}
