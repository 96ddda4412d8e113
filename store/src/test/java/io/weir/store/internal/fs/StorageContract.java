package io.weir.store.internal.fs;

import static io.weir.store.api.WeirException.Kind.CORRUPT;
import static io.weir.store.api.WeirException.Kind.INVALID;
import static io.weir.store.internal.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.weir.store.api.Storage;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every storage does alike. */
abstract class StorageContract {
    Storage storage;

    /** An empty warehouse. */
    abstract Storage newStorage();

    @BeforeEach
    void open() {
        storage = newStorage();
    }

    @AfterEach
    void close() {
        storage.close();
    }

    static byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    byte[] readRange(String path, long position, int length) {
        byte[] bytes = new byte[length];
        try (Storage.Input in = storage.open(path, position + length)) {
            in.read(position, bytes, 0, length);
        }
        return bytes;
    }

    @Test
    void readsBackWhatWasFinishedAndForgetsTheRest() {
        byte[] bytes = randomBytes(700_000);
        try (Storage.Output kept = storage.create("a/kept");
                Storage.Output dropped = storage.create("a/dropped")) {
            kept.write(bytes, 0, bytes.length);
            kept.finish();
            dropped.write(bytes, 0, 1);
        }

        byte[] read = new byte[bytes.length];
        try (Storage.Input in = storage.open("a/kept", bytes.length)) {
            in.read(5, read, 5, read.length - 5);
            in.read(0, read, 0, 5);
            in.read(7, read, 0, 0);
        }
        assertThat(read).isEqualTo(bytes);
        assertThat(storage.list("a")).extracting(Storage.Entry::name).containsExactly("kept");
    }

    @Test
    void namesAFileThatIsMissingOrShort() {
        storage.put("a/short", new byte[10]);
        storage.put("a/empty", new byte[0]);

        assertRefused(CORRUPT, "a/short", () -> readRange("a/short", 9, 2));
        assertRefused(CORRUPT, "a/short", () -> readRange("a/short", 20, 2));
        assertRefused(CORRUPT, "a/empty", () -> readRange("a/empty", 0, 1));
        assertRefused(CORRUPT, "a/never: the file is missing", () -> readRange("a/never", 0, 1));
        assertThat(storage.read("a/empty").orElseThrow()).isEmpty();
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
    void createsAFileOnceEvenIfTheBytesAreTheSame() {
        assertThat(storage.putIfAbsent("once", new byte[] {1})).isTrue();
        assertThat(storage.putIfAbsent("once", new byte[] {1})).isFalse();
    }

    @Test
    void copiesOutliveTheirSource() {
        storage.put("a/one", new byte[] {0});
        storage.put("a/one", new byte[] {1});
        storage.copy("a/one", "b/two");
        storage.delete(List.of("a/one", "a/never"));
        storage.delete(List.of("a/never"));
        storage.delete(List.of());

        assertThat(storage.read("a/one")).isEmpty();
        assertThat(storage.read("b/two").orElseThrow()).containsExactly(1);
    }

    @Test
    void listsOnlyWhatIsDirectlyInAFolder() {
        List.of("a/file", "a/deep/er/file", "ab/file").forEach(path -> storage.put(path, new byte[0]));

        assertThat(storage.list("a"))
                .extracting(Storage.Entry::name, Storage.Entry::isFolder)
                .containsExactlyInAnyOrder(tuple("file", false), tuple("deep", true));
        assertThat(storage.list("")).extracting(Storage.Entry::name).containsExactlyInAnyOrder("a", "ab");
        assertThat(storage.list("x")).isEmpty();
        assertThat(storage.list("a/file")).isEmpty();
        assertThat(storage.list("a/file/schema")).isEmpty();
        assertThat(storage.read("a/file/schema/schema-0")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"p=a b+c", "p=50%25%3A", "p=a:b", "p=<&>'\"", "p=#?*[]{},;", "p= "})
    void keepsNamesAsTheyAreSpelt(String name) {
        assertThat(storage.putIfAbsent(name + "/one", new byte[] {1})).isTrue();
        storage.copy(name + "/one", name + "/two");

        assertThat(storage.list("")).extracting(Storage.Entry::name).containsExactly(name);
        assertThat(readRange(name + "/two", 0, 1)).containsExactly(1);

        storage.delete(List.of(name + "/one", name + "/two"));
        assertThat(storage.list(name)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"../x", "a/../../x", "../yet-another/x", "/x"})
    void staysInItsFolder(String path) {
        assertRefused(INVALID, "Cannot use the path", () -> storage.put(path, new byte[0]));
        assertRefused(INVALID, "Cannot use the path", () -> storage.read(path));
    }
}
