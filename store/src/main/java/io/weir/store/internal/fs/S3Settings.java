package io.weir.store.internal.fs;

import static java.util.Map.entry;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What S3A is told: the user's settings, over the AWS variables, over Weir's defaults. No message quotes a value. */
final class S3Settings {
    static final String BUFFER_DIR = "fs.s3a.buffer.dir";
    static final String READ_AHEAD = "fs.s3a.readahead.range";

    private static final String PREFIX = "fs.s3a.";
    private static final String ENDPOINT = "fs.s3a.endpoint";
    private static final String REGION = "fs.s3a.endpoint.region";
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i).*(\\.key|_key|_key_id|token|password|secret|\\.headers|external\\.id)");
    private static final Pattern AMAZON = Pattern.compile("(?i).*\\.amazonaws\\.com(\\.cn)?");

    /** Any other value breaks commits, or needs a library that is left out. */
    private static final Map<String, String> FIXED = Map.of(
            "fs.s3a.create.conditional.enabled", "true",
            "fs.s3a.input.stream.type", "classic",
            "fs.s3a.prefetch.enabled", "false",
            "fs.s3a.audit.enabled", "false");

    private static final Map<String, String> DEFAULTS = Map.ofEntries(
            entry(
                    "fs.s3a.aws.credentials.provider",
                    "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,"
                            + "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider,"
                            + "io.weir.store.internal.fs.S3Credentials"),
            // A request fails within about a minute. Whoever needs more patience repeats it.
            entry("fs.s3a.attempts.maximum", "2"),
            entry("fs.s3a.retry.limit", "2"),
            entry("fs.s3a.retry.interval", "200ms"),
            entry("fs.s3a.retry.throttle.limit", "5"),
            entry("fs.s3a.connection.establish.timeout", "15s"),
            entry("fs.s3a.connection.timeout", "30s"),
            entry("fs.s3a.connection.expect.continue", "false"),
            // Parts wait on disk, so that the heap does not grow with the number of open files.
            entry("fs.s3a.fast.upload.buffer", "disk"),
            entry("fs.s3a.fast.upload.active.blocks", "4"),
            entry("fs.s3a.multipart.size", "16M"),
            entry("fs.s3a.threads.max", "16"),
            entry("fs.s3a.bulk.delete.page.size", "1000"),
            entry(READ_AHEAD, "4M"),
            entry("fs.s3a.user.agent.prefix", "Weir"),
            // Hadoop's static cache would outlive a connector's class loader.
            entry("fs.file.impl.disable.cache", "true"));

    private final Map<String, String> values = new HashMap<>(DEFAULTS);
    private final List<String> secrets;

    S3Settings(String bucket, Map<String, String> given, Map<String, String> environment) {
        Map<String, String> own = forBucket(bucket, given);
        own.forEach(S3Settings::check);
        first(environment, "AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL").ifPresent(url -> values.put(ENDPOINT, url));
        first(environment, "AWS_REGION", "AWS_DEFAULT_REGION").ifPresent(region -> values.put(REGION, region));
        values.putAll(own);
        values.putAll(FIXED);
        values.computeIfAbsent(BUFFER_DIR, unused -> temporaryFolder());
        first(values, ENDPOINT).map(S3Settings::host).ifPresent(this::adaptTo);
        secrets = Stream.concat(
                        given.entrySet().stream(),
                        environment.entrySet().stream()
                                .filter(variable -> variable.getKey().startsWith("AWS_")))
                .filter(setting -> SECRET_NAME.matcher(setting.getKey()).matches())
                .map(setting -> setting.getValue().strip())
                .filter(secret -> !secret.isEmpty())
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    Map<String, String> values() {
        return values;
    }

    /** Takes the secrets out of another program's message. */
    String redact(String text) {
        String redacted = text;
        for (String secret : secrets) {
            redacted = redacted.replace(secret, "[hidden]");
        }
        return redacted;
    }

    /** S3A lets {@code fs.s3a.bucket.<name>.x} stand for {@code fs.s3a.x}, which the checks here have to see. */
    private static Map<String, String> forBucket(String bucket, Map<String, String> given) {
        String special = PREFIX + "bucket." + bucket + ".";
        Map<String, String> own = new HashMap<>();
        given.forEach((key, value) -> {
            if (key.startsWith(special)) {
                own.put(PREFIX + key.substring(special.length()), value);
            } else {
                own.putIfAbsent(key, value);
            }
        });
        return own;
    }

    private static void check(String key, String value) {
        if (!key.startsWith(PREFIX) && !key.startsWith("hadoop.")) {
            throw Storages.invalid("'%s' is no setting of Hadoop S3A. Those start with fs.s3a., as fs.s3a.endpoint does"
                    .formatted(key));
        }
        String fixed = FIXED.get(key);
        if (fixed != null && !fixed.equalsIgnoreCase(value.strip())) {
            throw Storages.invalid("Weir needs '%s' to be %s. Remove the setting".formatted(key, fixed));
        }
        if (key.endsWith("encryption.algorithm") || key.endsWith("encryption-algorithm")) {
            if (value.strip().toUpperCase(Locale.ROOT).startsWith("CSE")) {
                throw Storages.invalid(
                        "'%s' asks for client-side encryption, which Weir lacks. Use SSE-KMS".formatted(key));
            }
        }
    }

    /** Other stores seldom have a host name for each bucket, and must not be asked for a region. */
    private void adaptTo(String host) {
        if (!AMAZON.matcher(host).matches()) {
            values.putIfAbsent("fs.s3a.path.style.access", "true");
            values.putIfAbsent("fs.s3a.cross.region.access.enabled", "false");
            values.putIfAbsent(REGION, "us-east-1");
        }
    }

    private static String host(String endpoint) {
        try {
            URI uri = new URI(endpoint.contains("://") ? endpoint : "https://" + endpoint);
            boolean plain = uri.getUserInfo() == null && uri.getQuery() == null;
            if (plain && uri.getHost() != null && uri.getScheme().matches("(?i)https?")) {
                return uri.getHost();
            }
            throw new URISyntaxException("", "not an endpoint");
        } catch (URISyntaxException e) {
            throw Storages.invalid("the endpoint (fs.s3a.endpoint or AWS_ENDPOINT_URL) must be a URL without"
                    + " credentials, such as https://s3.example.com:9000");
        }
    }

    private static Optional<String> first(Map<String, String> map, String... keys) {
        return Stream.of(keys)
                .map(key -> map.getOrDefault(key, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst();
    }

    private static String temporaryFolder() {
        String user = System.getProperty("user.name", "").replaceAll("\\W", "_");
        return Path.of(System.getProperty("java.io.tmpdir"), "weir-uploads-" + user)
                .toString();
    }
}
