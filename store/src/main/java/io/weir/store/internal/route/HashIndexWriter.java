package io.weir.store.internal.route;

import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import io.weir.store.internal.file.IndexFile;
import io.weir.store.internal.lookup.LocalFiles;
import io.weir.store.internal.meta.TableDir;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.HexFormat;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a dynamic bucket's next hash index: the hashes of its last one, then the new ones.
 *
 * <p>The format has no room for a checksum, and a wrong hash would put a key into two buckets. So the file's name ends in
 * one, of a kind that can be continued from the last file's, and new hashes wait in the cache folder until it is known.
 */
final class HashIndexWriter implements AutoCloseable {
    private static final int BLOCK_BYTES = 1 << 16;
    private static final Pattern SUM_IN_NAME = Pattern.compile(".*-sum([0-9a-f]{16})");
    private static final long EMPTY_SUM = 1;
    private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

    private final TableDir dir;
    private final @Nullable IndexFile previous;
    private ByteBuffer added = ByteBuffer.allocate(64);
    private @Nullable FileChannel spool;
    private long hashes;
    private long sum;

    HashIndexWriter(TableDir dir, @Nullable IndexFile previous) {
        this.dir = dir;
        this.previous = previous;
        this.hashes = previous == null ? 0 : previous.size() / Integer.BYTES;
        this.sum = previous == null ? EMPTY_SUM : statedSum(previous).orElseGet(() -> scan(dir, previous, block -> {}));
    }

    /** Hands an index to {@code blocks} in pieces of whole hashes. Damage shows only after the last. */
    static void read(TableDir dir, IndexFile file, Consumer<ByteBuffer> blocks) {
        long found = scan(dir, file, blocks);
        if (statedSum(file).orElse(found) != found) {
            throw new WeirException(
                    WeirException.Kind.CORRUPT,
                    "Cannot read %s/%s: it is damaged, as it fails its checksum. Restore it from a backup."
                            .formatted(dir.storage().location(), dir.indexPath(file.name())));
        }
    }

    void add(int hash) {
        if (added.position() == BLOCK_BYTES) {
            spill();
        } else if (!added.hasRemaining()) {
            added = ByteBuffer.allocate(2 * added.capacity()).put(added.flip());
        }
        added.putInt(hash);
        sum = next(sum, hash);
        hashes++;
    }

    IndexFile finish() {
        String name = dir.newName("index", "-sum" + HexFormat.of().toHexDigits(sum));
        try (Storage.Output output = dir.storage().create(dir.indexPath(name))) {
            if (previous != null) {
                read(dir, previous, block -> output.write(block.array(), block.arrayOffset(), block.limit()));
            }
            copySpool(output);
            output.write(added.array(), 0, added.position());
            output.finish();
        }
        close();
        return new IndexFile(name, hashes * Integer.BYTES, hashes);
    }

    @Override
    public void close() {
        try {
            if (spool != null) {
                spool.close();
            }
        } catch (IOException e) {
            throw LocalFiles.failure(dir.env().cacheDir(), e);
        }
    }

    private void spill() {
        try {
            if (spool == null) {
                spool = LocalFiles.openNameless(dir.env().cacheDir());
            }
            Channels.newOutputStream(spool).write(added.array(), 0, added.position());
            added.clear();
        } catch (IOException e) {
            throw LocalFiles.failure(dir.env().cacheDir(), e);
        }
    }

    private void copySpool(Storage.Output output) {
        if (spool == null) {
            return;
        }
        byte[] block = new byte[BLOCK_BYTES];
        try (InputStream in = Channels.newInputStream(spool.position(0))) {
            for (int length = in.read(block); length >= 0; length = in.read(block)) {
                output.write(block, 0, length);
            }
        } catch (IOException e) {
            throw LocalFiles.failure(dir.env().cacheDir(), e);
        }
    }

    /** Returns the checksum of what it read. */
    private static long scan(TableDir dir, IndexFile file, Consumer<ByteBuffer> blocks) {
        long sum = EMPTY_SUM;
        try (Storage.Input input = dir.storage().open(dir.indexPath(file.name()), file.size())) {
            int step = Math.max(1, input.readAhead() / BLOCK_BYTES) * BLOCK_BYTES;
            byte[] bytes = new byte[(int) Math.min(step, file.size())];
            for (long position = 0; position < file.size(); position += bytes.length) {
                int length = (int) Math.min(bytes.length, file.size() - position);
                input.read(position, bytes, 0, length);
                ByteBuffer block = ByteBuffer.wrap(bytes, 0, length);
                for (int i = 0; i + Integer.BYTES <= length; i += Integer.BYTES) {
                    sum = next(sum, block.getInt(i));
                }
                blocks.accept(block);
            }
        }
        return sum;
    }

    private static long next(long sum, int hash) {
        return (sum + hash) * MULTIPLIER;
    }

    private static OptionalLong statedSum(IndexFile file) {
        Matcher name = SUM_IN_NAME.matcher(file.name());
        return name.matches() ? OptionalLong.of(HexFormat.fromHexDigitsToLong(name.group(1))) : OptionalLong.empty();
    }
}
