package io.weir.store.internal.fs;

import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import io.weir.store.api.WeirException.Kind;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.BulkDelete;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.s3a.Invoker;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.fs.s3a.S3ARetryPolicy;
import org.apache.hadoop.fs.s3a.api.RequestFactory;
import org.apache.hadoop.fs.s3a.impl.PutObjectOptions;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;

/**
 * Requests to one bucket, through Hadoop S3A. Thread-safe.
 *
 * <p>Uploads and deletes use its file system. All else uses its client, request factory and retry policy, and so its
 * settings: the file system would add probes for directories, copy only by renaming, and log each lost race as a failure.
 */
final class S3Bucket {
    private static final Logger LOG = LoggerFactory.getLogger(S3Bucket.class);
    private static final String TOKEN = "weir-token";
    private static final int LIST_PAGE = 1000;
    private static final int MAX_READ_AHEAD = 256 << 20;

    private final S3AFileSystem files;
    private final S3Client client;
    private final RequestFactory requests;
    private final Invoker retries;
    private final S3Location location;
    private final S3Failures failures;
    private final int readAhead;

    /** A whole object, and the token that it was created with. */
    @SuppressWarnings("ArrayRecordComponent") // Only carries a reply to its one reader.
    record Content(byte[] bytes, @Nullable String token) {}

    private S3Bucket(S3AFileSystem files, S3Location location, S3Failures failures) {
        this.files = files;
        this.client = files.getS3AInternals().getAmazonS3Client("Weir");
        this.requests = files.getRequestFactory();
        this.retries = new Invoker(new S3ARetryPolicy(files.getConf()), Invoker.LOG_EVENT);
        this.location = location;
        this.failures = failures;
        this.readAhead = (int) Math.min(MAX_READ_AHEAD, files.getConf().getLongBytes(S3Settings.READ_AHEAD, 0));
    }

    /** Makes no request. */
    static S3Bucket connect(S3Location location, S3Settings settings) {
        S3Failures failures = new S3Failures(location, settings);
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        // Hadoop and the SDK find their parts through this loader, which in Connect need not be the plugin's.
        thread.setContextClassLoader(S3Bucket.class.getClassLoader());
        S3AFileSystem files = new S3AFileSystem();
        try {
            initialize(files, location, settings);
            return new S3Bucket(files, location, failures);
        } catch (IOException | RuntimeException | NoClassDefFoundError e) {
            close(files);
            throw failures.badSettings(e);
        } catch (InterruptedException e) {
            throw failures.unavailable("open", location.prefix(), e);
        } finally {
            thread.setContextClassLoader(before);
        }
    }

    private static void initialize(S3AFileSystem files, S3Location location, S3Settings settings)
            throws IOException, InterruptedException {
        Configuration configuration = new Configuration(false);
        // Otherwise a value could name, and so reveal, any variable or property of the process.
        configuration.setRestrictSystemProperties(true);
        settings.values().forEach(configuration::set);
        // Hadoop's own login fails for a user id without a name, as containers often have.
        UserGroupInformation.createRemoteUser("weir").doAs((PrivilegedExceptionAction<S3AFileSystem>) () -> {
            files.initialize(URI.create("s3a://" + location.bucket()), configuration);
            return files;
        });
    }

    int readAhead() {
        return readAhead;
    }

    Optional<Content> get(String key) {
        try {
            return Optional.of(retrying(key, () -> {
                try (ResponseInputStream<GetObjectResponse> body = client.getObject(
                        requests.newGetObjectRequestBuilder(key).build())) {
                    return new Content(
                            body.readAllBytes(), body.response().metadata().get(TOKEN));
                }
            }));
        } catch (IOException e) {
            if (S3Failures.isMissingKey(e)) {
                return Optional.empty();
            }
            throw failures.unavailable("read", key, e);
        }
    }

    void getRange(String key, long position, byte[] into, int offset, int length) {
        GetObjectRequest request = requests.newGetObjectRequestBuilder(key)
                .range("bytes=" + position + "-" + (position + length - 1))
                .build();
        try {
            // A reply that breaks off throws, so a short one means a short object.
            if (retrying(key, () -> readRange(request, position, into, offset, length)) < length) {
                throw tooShort(key, position + length);
            }
        } catch (IOException e) {
            if (S3Failures.status(e) == S3Failures.RANGE_NOT_SATISFIABLE) {
                throw tooShort(key, position + length);
            }
            if (S3Failures.isMissingKey(e)) {
                throw new WeirException(
                        Kind.CORRUPT,
                        "Cannot read %s: the file is missing. If its snapshot has expired, read a newer one."
                                .formatted(location.uriOf(key)));
            }
            throw failures.unavailable("read", key, e);
        }
    }

    private int readRange(GetObjectRequest request, long position, byte[] into, int offset, int length)
            throws IOException {
        try (ResponseInputStream<GetObjectResponse> body = client.getObject(request)) {
            // HTTP lets a server ignore the range, and send the whole object.
            boolean whole = body.response().contentRange() == null;
            if (whole && position > 0) {
                body.skipNBytes(position);
            }
            return body.readNBytes(into, offset, length);
        }
    }

    /** Fails if the key exists, but also in other ways after taking effect. */
    void putIfNoneMatch(String key, byte[] bytes, String token) {
        PutObjectRequest request = requests.newPutObjectRequestBuilder(
                        key, PutObjectOptions.defaultOptions(), bytes.length, false)
                .ifNoneMatch("*")
                .metadata(Map.of(TOKEN, token))
                .build();
        try {
            retrying(key, () -> client.putObject(request, RequestBody.fromBytes(bytes)));
        } catch (IOException e) {
            throw S3Failures.status(e) == S3Failures.NOT_IMPLEMENTED
                    ? S3Failures.noConditionalWrites(location, "refuses")
                    : failures.unavailable("create", key, e);
        }
    }

    /** For a key that is new, or that may be replaced. */
    Storage.Output upload(String key) {
        try {
            // Hadoop would start a process to create it, and the cache folder may be deleted at any time.
            for (String folder : files.getConf().getTrimmedStrings(S3Settings.BUFFER_DIR)) {
                Files.createDirectories(java.nio.file.Path.of(folder));
            }
            FSDataOutputStreamBuilder<?, ?> builder = files.createFile(path(key));
            // Skips the HEAD and LIST that look for a directory of the same name.
            builder.must("fs.s3a.create.performance", true);
            return new S3Upload(builder.build(), key, failures);
        } catch (IOException | RuntimeException e) {
            throw failures.unavailable("create", key, e);
        }
    }

    void copy(String from, String to) {
        HeadObjectResponse attributes = HeadObjectResponse.builder()
                .storageClass(requests.getStorageClass())
                .build();
        try {
            retrying(
                    to,
                    () -> client.copyObject(requests.newCopyObjectRequestBuilder(from, to, attributes)
                            .build()));
        } catch (IOException e) {
            throw failures.unavailable("copy " + location.uriOf(from) + " to", to, e);
        }
    }

    List<Storage.Entry> list(String prefix) {
        List<Storage.Entry> entries = new ArrayList<>();
        String next = null;
        do {
            ListObjectsV2Request request = requests.newListObjectsV2RequestBuilder(prefix, "/", LIST_PAGE)
                    .continuationToken(next)
                    .build();
            ListObjectsV2Response page;
            try {
                page = retrying(prefix, () -> client.listObjectsV2(request));
            } catch (IOException e) {
                throw failures.unavailable("list", prefix, e);
            }
            page.commonPrefixes().forEach(folder -> {
                String name = folder.prefix()
                        .substring(prefix.length(), folder.prefix().length() - 1);
                entries.add(new Storage.Entry(name, true, Instant.EPOCH));
            });
            page.contents()
                    .forEach(object -> entries.add(
                            new Storage.Entry(object.key().substring(prefix.length()), false, object.lastModified())));
            next = Boolean.TRUE.equals(page.isTruncated()) ? page.nextContinuationToken() : null;
        } while (next != null);
        // Other programs mark a folder with an object of its name.
        entries.removeIf(entry -> entry.name().isEmpty());
        return entries;
    }

    void delete(List<String> keys) {
        if (keys.isEmpty()) {
            return;
        }
        try (BulkDelete bulk = files.createBulkDelete(path(""))) {
            for (int from = 0; from < keys.size(); from += bulk.pageSize()) {
                List<String> page = keys.subList(from, Math.min(keys.size(), from + bulk.pageSize()));
                List<Map.Entry<Path, String>> refused =
                        bulk.bulkDelete(page.stream().map(this::path).toList());
                if (!refused.isEmpty()) {
                    throw failures.unavailable(
                            "delete",
                            files.pathToKey(refused.get(0).getKey()),
                            new IOException(refused.get(0).getValue()));
                }
            }
        } catch (WeirException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw failures.unavailable("delete", keys.get(0), e);
        }
    }

    void close() {
        close(files);
    }

    private static void close(S3AFileSystem files) {
        try {
            files.close();
        } catch (IOException | RuntimeException e) {
            LOG.debug("The S3 client did not close cleanly.", e);
        }
    }

    private <T> T retrying(String key, CallableRaisingIOE<T> request) throws IOException {
        try {
            return retries.retry("request", key, true, request);
        } catch (RuntimeException e) {
            throw new IOException(e);
        }
    }

    private Path path(String key) {
        return new Path("s3a", location.bucket(), "/" + key);
    }

    private WeirException tooShort(String key, long expected) {
        return new WeirException(
                Kind.CORRUPT,
                "Cannot read %s: it has fewer than the %s bytes expected. Restore it from a backup."
                        .formatted(location.uriOf(key), expected));
    }
}
