package io.weir.demo.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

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

    /** Deletes a folder, if it exists, with all that is in it. Links are not followed. */
    public static void delete(Path folder) {
        try {
            if (Files.exists(folder)) {
                PathUtils.deleteDirectory(folder);
            }
        } catch (IOException e) {
            throw new StackException("Cannot delete " + folder, e);
        }
    }
}
