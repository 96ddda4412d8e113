package io.weir.store.internal.fs;

import static io.weir.store.api.WeirException.Kind.INVALID;
import static io.weir.store.api.WeirException.Kind.UNAVAILABLE;
import static io.weir.store.internal.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest extends StorageContract {
    @TempDir
    Path temp;

    @Override
    Storage newStorage() {
        return new LocalStorage(temp.resolve("not/yet"));
    }

    @Test
    void createsFoldersOnlyForFilesAndAgainWhenTheyAreGone() throws IOException {
        assertThat(storage.list("x")).isEmpty();
        assertThat(temp).isEmptyDirectory();
        storage.put("a/file", new byte[0]);

        storage.delete(List.of("a/file"));
        Files.delete(temp.resolve("not/yet/a"));
        assertThat(storage.putIfAbsent("a/again", new byte[0])).isTrue();
    }

    @Test
    void refusesNamesThatAreTakenOrImpossible() {
        storage.put("a/taken", new byte[0]);

        assertRefused(UNAVAILABLE, "a/taken", () -> storage.create("a/taken"));
        assertRefused(INVALID, "Cannot use the path", () -> storage.put("a\0b", new byte[0]));
    }
}
