package io.weir.store.internal.fs;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Creates folders and makes their entries durable, with one fsync a folder however many files it gained. */
final class Folders {
    private static final int MAX_REMEMBERED = 10_000;
    private static final boolean CAN_SYNC = !System.getProperty("os.name", "").startsWith("Windows");

    private final Path root;
    private final Set<Path> prepared = ConcurrentHashMap.newKeySet();
    private final Set<Path> changed = ConcurrentHashMap.newKeySet();

    Folders(Path root) {
        this.root = root;
    }

    /** Ensures that a folder exists. Whoever created it may have died before syncing, so its ancestors count as changed. */
    void prepare(Path folder) throws IOException {
        if (prepared.contains(folder) && Files.isDirectory(folder)) {
            return;
        }
        Path top = root;
        while (!Files.exists(top) && top.getParent() != null) {
            top = top.getParent();
        }
        Files.createDirectories(folder);
        for (Path above = folder.getParent(); above != null && above.startsWith(top); above = above.getParent()) {
            changed.add(above);
        }
        if (prepared.size() >= MAX_REMEMBERED) {
            prepared.clear();
        }
        prepared.add(folder);
    }

    void changed(Path folder) {
        changed.add(folder);
    }

    /** Synchronized, so that no caller returns while another is still syncing a folder that both changed. */
    synchronized void sync() throws IOException {
        for (Path folder : List.copyOf(changed)) {
            changed.remove(folder);
            try {
                force(folder);
            } catch (NoSuchFileException e) {
                prepared.remove(folder);
            } catch (IOException e) {
                changed.add(folder);
                throw e;
            }
        }
    }

    private static void force(Path folder) throws IOException {
        if (CAN_SYNC) {
            try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }
}
