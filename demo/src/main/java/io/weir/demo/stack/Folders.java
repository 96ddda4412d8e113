package io.weir.demo.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Scratch folders. */
public final class Folders {
    private Folders() {}

    /** A new temporary folder that only its owner can enter. */
    static Path temporary(String prefix) {
        try {
            return Files.createTempDirectory(prefix);
        } catch (IOException e) {
            throw new StackException("Cannot create a temporary folder", e);
        }
    }

    /** Deletes a folder with all that is in it. Links are not followed. */
    public static void delete(Path folder) {
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw new StackException("Cannot delete " + folder, e);
        }
    }
}
