package io.weir.store.internal.fs;

import static io.weir.store.api.WeirException.Kind.INVALID;
import static io.weir.store.api.WeirException.Kind.UNAVAILABLE;
import static io.weir.store.api.WeirException.Kind.UNSUPPORTED;
import static io.weir.store.internal.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.s3.stub.FaultProxy;
import io.weir.s3.stub.FaultProxy.Fault;
import io.weir.s3.stub.FaultProxy.Request;
import io.weir.s3.stub.S3Server;
import io.weir.store.api.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class S3StorageTest extends StorageContract {
    @AutoClose
    private static final S3Server SERVER = S3Server.start();

    private static final byte[] OURS = {1};
    private static final byte[] THEIRS = {2};

    @AutoClose
    private final FaultProxy proxy = new FaultProxy(SERVER);

    private final String location = SERVER.newWarehouse();

    @TempDir
    Path uploads;

    @Override
    Storage newStorage() {
        return storageWith(location, Map.of());
    }

    private Storage storageWith(String at, Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(proxy.settings());
        settings.put("fs.s3a.buffer.dir", uploads.toString());
        settings.put("fs.s3a.multipart.size", "5M");
        settings.put("fs.s3a.retry.interval", "1ms");
        settings.putAll(more);
        return Storages.open(at, settings);
    }

    private List<String> requestsOf(Runnable call) {
        proxy.takeRequests();
        call.run();
        return proxy.takeRequests().stream().map(Request::kind).toList();
    }

    private static boolean isCommit(Request request) {
        return request.conditional() && request.target().endsWith("/commit");
    }

    @Test
    void makesOneRequestACallAndLeavesNoMarkers() {
        assertThat(requestsOf(() -> storage.putIfAbsent("a/b/first", OURS)))
                .as("with the trial of the store")
                .containsExactly("PUT", "PUT", "GET", "DELETE", "PUT");
        assertThat(requestsOf(() -> storage.putIfAbsent("a/b/one", OURS))).containsExactly("PUT");
        assertThat(requestsOf(() -> storage.put("a/b/two", OURS))).containsExactly("PUT");
        assertThat(requestsOf(() -> storage.copy("a/b/two", "c/three"))).containsExactly("COPY");
        assertThat(requestsOf(() -> storage.read("a/b/one"))).containsExactly("GET");
        assertThat(requestsOf(() -> storage.read("never"))).containsExactly("GET");
        assertThat(requestsOf(() -> readRange("a/b/one", 0, 1))).containsExactly("GET");
        assertThat(requestsOf(() -> storage.list("never"))).containsExactly("LIST");
        assertThat(requestsOf(() -> storage.delete(List.of("a/b/first", "a/b/one", "a/b/two"))))
                .containsExactly("DELETE");

        assertThat(SERVER.keys(location)).containsExactly("lake/c/three");
    }

    @Test
    void listsAndDeletesPastOnePage() {
        List<String> paths = IntStream.range(0, 1001).mapToObj(i -> "many/" + i).toList();
        paths.forEach(path -> SERVER.put(location + "/" + path, OURS));
        SERVER.put(location + "/many/", new byte[0]);

        assertThat(storage.list("many")).hasSize(paths.size());
        assertThat(requestsOf(() -> storage.delete(paths))).containsExactly("DELETE", "DELETE");
        assertThat(storage.list("many")).isEmpty();
    }

    @Test
    void uploadsALargeFileInPartsThroughFaults() {
        byte[] bytes = randomBytes(11 << 20);
        proxy.inject(Fault.ERROR_AFTER, 1, request -> request.target().contains("partNumber=2"));

        assertThat(requestsOf(() -> storage.put("large", bytes)))
                .containsExactly("POST", "PUT", "PUT", "PUT", "PUT", "POST");
        assertThat(storage.read("large").orElseThrow()).isEqualTo(bytes);
        assertThat(uploads).isEmptyDirectory();
    }

    @Test
    void abortsALargeFileThatIsNotFinished() {
        try (Storage.Output output = storage.create("large")) {
            output.write(new byte[6 << 20], 0, 6 << 20);
        }

        assertThat(proxy.takeRequests()).anyMatch(request -> request.kind().equals("DELETE"));
        assertThat(storage.read("large")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"DROP_REQUEST", "DROP_REPLY", "ERROR_BEFORE", "ERROR_AFTER", "CONFLICT"})
    void knowsWhoCreatedAFileWhateverTheReply(Fault fault) {
        proxy.inject(fault, 2, S3StorageTest::isCommit);
        assertThat(storage.putIfAbsent("a/commit", OURS)).isTrue();

        proxy.inject(fault, 2, S3StorageTest::isCommit);
        assertThat(storage.putIfAbsent("a/commit", THEIRS)).isFalse();
        assertThat(storage.read("a/commit").orElseThrow()).isEqualTo(OURS);
    }

    @Test
    void failsRatherThanGuessWhenItCannotReadBack() {
        proxy.inject(request -> !request.target().endsWith("/commit")
                ? Fault.NONE
                : request.conditional() ? Fault.DROP_REPLY : Fault.DENIED);
        assertRefused(UNAVAILABLE, "a/commit", () -> storage.putIfAbsent("a/commit", OURS));

        proxy.inject(Fault.CONFLICT, Integer.MAX_VALUE, S3StorageTest::isCommit);
        assertRefused(UNAVAILABLE, "409", () -> storage.putIfAbsent("b/commit", OURS));
    }

    @ParameterizedTest
    @EnumSource(names = {"ACCEPT", "NOT_IMPLEMENTED"})
    void refusesAStoreWithoutConditionalWrites(Fault fault) {
        proxy.inject(fault, Integer.MAX_VALUE, Request::conditional);

        assertRefused(UNSUPPORTED, "If-None-Match", () -> storage.putIfAbsent("a/commit", OURS));
        assertRefused(UNSUPPORTED, "If-None-Match", () -> storage.putIfAbsent("a/commit", OURS));
        assertThat(proxy.takeRequests()).noneMatch(S3StorageTest::isCommit);
    }

    @Test
    void aReplyThatBreaksOffIsNeitherDataNorDamage() {
        byte[] bytes = randomBytes(1000);
        storage.put("file", bytes);

        proxy.inject(Fault.CUT_REPLY, 1, request -> true);
        assertThat(storage.read("file").orElseThrow()).isEqualTo(bytes);
        proxy.inject(Fault.CUT_REPLY, 1, request -> true);
        assertThat(readRange("file", 10, 900)).isEqualTo(Arrays.copyOfRange(bytes, 10, 910));

        proxy.inject(request -> Fault.CUT_REPLY);
        assertRefused(UNAVAILABLE, "lake/file", () -> storage.read("file"));
        assertRefused(UNAVAILABLE, "lake/file", () -> readRange("file", 10, 900));
    }

    @Test
    void aMissingBucketIsNoEmptyWarehouse() {
        try (Storage nowhere = storageWith("s3://no-such-bucket/lake", Map.of())) {
            assertRefused(UNAVAILABLE, "bucket exists", () -> nowhere.read("a"));
            assertRefused(UNAVAILABLE, "bucket exists", () -> nowhere.list("a"));
            assertRefused(UNAVAILABLE, "bucket exists", () -> nowhere.putIfAbsent("a", OURS));
        }
    }

    @Test
    void noFailureShowsACredential() {
        List<Throwable> failures = new ArrayList<>();
        try (Storage wrong = storageWith(location, Map.of("fs.s3a.secret.key", "hunter2"));
                Storage garbled = storageWith(location, Map.of("fs.s3a.threads.max", S3Server.SECRET_KEY))) {
            failures.add(assertRefused(UNAVAILABLE, "Check the credentials", () -> wrong.read("a")));
            failures.add(assertRefused(INVALID, "refuses its settings", () -> garbled.read("a")));
        }
        proxy.inject(request -> Fault.DENIED);
        failures.add(assertRefused(UNAVAILABLE, "403 AccessDenied", () -> storage.put("a", OURS)));
        failures.add(assertRefused(UNAVAILABLE, "403 AccessDenied", () -> storage.delete(List.of("a", "b"))));

        assertThat(failures)
                .extracting(org.assertj.core.util.Throwables::getStackTrace)
                .allSatisfy(
                        trace -> assertThat(trace).doesNotContain("hunter2", S3Server.ACCESS_KEY, S3Server.SECRET_KEY));
    }

    @Test
    void namesAnUploadFolderThatCannotBeUsed() throws IOException {
        Path file = Files.createFile(uploads.resolve("file"));
        try (Storage blocked = storageWith(location, Map.of("fs.s3a.buffer.dir", file + "/below"))) {
            assertRefused(UNAVAILABLE, "space and permissions of " + file, () -> blocked.put("a", OURS));
        }
    }
}
