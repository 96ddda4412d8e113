package io.weir.store.internal.lookup;

import io.weir.store.api.WeirException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates and unmaps the files of the cache folder. */
public final class LocalFiles {
    private static final Logger LOG = LoggerFactory.getLogger(LocalFiles.class);
    private static final Consumer<ByteBuffer> CLEANER = findCleaner();

    private LocalFiles() {}

    /** A new file that only this user can read, since it will hold table rows. */
    static Path create(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        return Files.createTempFile(folder, ".", ".tmp");
    }

    /** A file without a name, so that no crash leaves it behind. It lasts while it is open or mapped. */
    public static FileChannel openNameless(Path folder) throws IOException {
        return FileChannel.open(
                create(folder), StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Frees a mapping now. Left to the collector, deleted files could fill the disk while the heap is quiet. */
    public static void unmap(MappedByteBuffer mapping) {
        CLEANER.accept(mapping);
    }

    public static WeirException failure(Path folder, IOException cause) {
        return new WeirException(
                WeirException.Kind.UNAVAILABLE,
                "Cannot use the cache folder %s: %s. Free some space there, or choose another folder."
                        .formatted(folder, cause),
                cause);
    }

    /** A cache file that cannot be deleted costs only space. */
    static void deleteQuietly(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.warn("Cannot delete the cache file {}.", file, e);
        }
    }

    private static Consumer<ByteBuffer> findCleaner() {
        try {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            var instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object unsafe = instance.get(null);
            var invokeCleaner = type.getMethod("invokeCleaner", ByteBuffer.class);
            return mapping -> {
                try {
                    invokeCleaner.invoke(unsafe, mapping);
                } catch (ReflectiveOperationException e) {
                    LOG.debug("Leaving a mapping to the garbage collector.", e);
                }
            };
        } catch (ReflectiveOperationException | RuntimeException e) {
            LOG.debug("Leaving all mappings to the garbage collector.", e);
            return mapping -> {};
        }
    }
}
