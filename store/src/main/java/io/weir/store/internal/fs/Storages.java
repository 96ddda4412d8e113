package io.weir.store.internal.fs;

import io.weir.store.api.Storage;
import io.weir.store.api.WeirException;
import io.weir.store.api.WeirException.Kind;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Chooses the storage for a location. A URI may hold credentials, so no message repeats one. */
public final class Storages {
    /** A single letter is a Windows drive. */
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):");

    private static final Pattern FILE_URI = Pattern.compile("(?is)file:(?://(?:localhost)?(?=/)|(?!//))(/.*)");
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?![0-9A-Fa-f]{2})");

    private Storages() {}

    /** Opens an absolute path or a URI, without any I/O. Only S3 has a use for the settings. */
    public static Storage open(String location, Map<String, String> hadoopSettings) {
        String text = location.strip();
        Matcher scheme = SCHEME.matcher(text);
        if (!scheme.lookingAt()) {
            return local(text);
        }
        if (scheme.group(1).matches("(?i)s3a?")) {
            S3Location s3 = S3Location.parse(text);
            return new S3Storage(s3, new S3Settings(s3.bucket(), hadoopSettings, System.getenv()));
        }
        if (!scheme.group(1).equalsIgnoreCase("file")) {
            throw new WeirException(
                    Kind.UNSUPPORTED,
                    "Cannot open the warehouse: Weir has no storage for the scheme '%s'. Use an absolute path, file:, s3:// or s3a://."
                            .formatted(scheme.group(1)));
        }
        Matcher uri = FILE_URI.matcher(text);
        if (!uri.matches()) {
            throw invalid("a file: URI needs an absolute path and no host, as in file:///var/lib/weir");
        }
        return local(unescape(uri.group(1)));
    }

    /** Accepts unescaped spaces and percent signs too, which Hadoop's spelling of a URI has. */
    private static String unescape(String path) {
        String escaped = STRAY_PERCENT.matcher(path).replaceAll("%25").replace("+", "%2B");
        return URLDecoder.decode(escaped, StandardCharsets.UTF_8);
    }

    private static Storage local(String path) {
        Path root;
        try {
            root = Path.of(path);
        } catch (InvalidPathException e) {
            throw invalid("its location is not a valid path here (" + e.getReason() + ")");
        }
        if (!root.isAbsolute()) {
            throw invalid("its location is not absolute. Use a path such as /var/lib/weir, or a file: URI");
        }
        return new LocalStorage(root);
    }

    static WeirException invalid(String why) {
        return new WeirException(Kind.INVALID, "Cannot open the warehouse: " + why + ".");
    }
}
