package io.weir.store.internal.fs;

import static io.weir.store.api.WeirException.Kind.CORRUPT;
import static io.weir.store.api.WeirException.Kind.INVALID;
import static io.weir.store.api.WeirException.Kind.UNAVAILABLE;
import static io.weir.store.api.WeirException.Kind.UNSUPPORTED;
import static io.weir.store.internal.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LocalStorageTest {
    @TempDir
    Path temp;

    private Storage storage;

    @BeforeEach
    void open() {
        storage = new LocalStorage(temp.resolve("not/yet"));
    }

    @Test
    void readsBackWhatWasFinishedAndForgetsTheRest() {
        byte[] bytes = new byte[700_000];
        new Random(1).nextBytes(bytes);
        try (Storage.Output kept = storage.create("a/kept");
                Storage.Output dropped = storage.create("a/dropped")) {
            kept.write(bytes, 0, bytes.length);
            kept.finish();
            dropped.write(bytes, 0, 1);
        }

        byte[] read = new byte[bytes.length];
        try (Storage.Input in = storage.open("a/kept", bytes.length)) {
            in.read(0, read, 0, 5);
            in.read(5, read, 5, read.length - 5);
            assertRefused(CORRUPT, "it has 700000 bytes", () -> in.read(699_999, new byte[2], 0, 2));
        }
        assertThat(read).isEqualTo(bytes);
        assertThat(storage.list("a")).extracting(Storage.Entry::name).containsExactly("kept");
        assertThat(storage.list("")).singleElement().matches(Storage.Entry::isFolder);
        assertRefused(CORRUPT, "missing", () -> storage.open("a/dropped", 1));
        assertRefused(UNAVAILABLE, "a/kept", () -> storage.create("a/kept"));
    }

    @Test
    void letsOneOfManyRacersCreateAFile() {
        for (int round = 0; round < 5; round++) {
            String path = "race/" + round;
            List<CompletableFuture<Boolean>> racers = IntStream.range(0, 4)
                    .mapToObj(i -> CompletableFuture.supplyAsync(
                            () -> storage.putIfAbsent(path, new byte[] {(byte) i}), task -> new Thread(task).start()))
                    .toList();

            List<Boolean> won = racers.stream().map(CompletableFuture::join).toList();

            assertThat(won).containsOnlyOnce(true);
            assertThat(storage.read(path).orElseThrow()).containsExactly(won.indexOf(true));
        }
        assertThat(storage.list("race")).hasSize(5);
    }

    @Test
    void copiesOutliveTheirSource() {
        storage.put("a/one", new byte[] {0});
        storage.put("a/one", new byte[] {1});
        storage.copy("a/one", "b/two");
        storage.delete(List.of("a/one", "a/never"));

        assertThat(storage.read("a/one")).isEmpty();
        assertThat(storage.read("b/two").orElseThrow()).containsExactly(1);
    }

    @Test
    void findsNothingInMissingFoldersOrBelowFiles() throws IOException {
        assertThat(storage.list("x")).isEmpty();
        assertThat(temp).isEmptyDirectory();
        storage.put("a/file", new byte[0]);

        assertThat(storage.list("a/file")).isEmpty();
        assertThat(storage.list("a/file/schema")).isEmpty();
        assertThat(storage.read("a/file/schema/schema-0")).isEmpty();

        storage.delete(List.of("a/file"));
        Files.delete(temp.resolve("not/yet/a"));
        assertThat(storage.putIfAbsent("a/again", new byte[0])).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x", "a/../../x", "../yet-another/x", "a\0b"})
    void staysInItsFolder(String path) {
        assertRefused(INVALID, "Cannot use the path", () -> storage.put(path, new byte[0]));
        assertRefused(
                INVALID,
                "Cannot use the path",
                () -> storage.read(temp.resolve("x").toString()));
    }

    @ParameterizedTest
    @CsvSource({
        "/data/w/, /data/w",
        "file:/data/w, /data/w",
        "FILE:///data/w, /data/w",
        "file://localhost/data/w, /data/w",
        "file:///data/a%20b+c, /data/a b+c",
        "file:///data/100% sure, /data/100% sure",
        "/data/a%20b, /data/a%20b"
    })
    void understandsPathsAndUris(String location, String path) {
        assertThat(Storages.open(location).location()).isEqualTo(path);
    }

    @Test
    void refusesOtherLocationsWithoutRepeatingThem() {
        assertThat(assertRefused(UNSUPPORTED, "'s3a'", () -> Storages.open("s3a://key:hunter2@bucket/w")))
                .hasMessageNotContaining("hunter2");
        assertThat(assertRefused(INVALID, "no host", () -> Storages.open("file://me:hunter2@host/w")))
                .hasMessageNotContaining("hunter2");
        assertRefused(INVALID, "not absolute", () -> Storages.open("data/w"));
        assertRefused(INVALID, "not absolute", () -> Storages.open(""));
    }
}
