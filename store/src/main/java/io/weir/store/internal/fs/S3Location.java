package io.weir.store.internal.fs;

import io.weir.store.api.WeirException;
import io.weir.store.api.WeirException.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A folder in a bucket.
 *
 * @param prefix empty, or names that each end in a slash
 */
record S3Location(String scheme, String bucket, String prefix) {
    private static final Pattern URI = Pattern.compile("(?s)(\\w+)://([^/]*)(.*)");
    private static final Pattern BUCKET = Pattern.compile("[A-Za-z0-9](?:[A-Za-z0-9._-]*[A-Za-z0-9])?");

    /** The path is taken as it is spelt, without percent-decoding, as Hadoop and the AWS tools do. */
    static S3Location parse(String text) {
        Matcher uri = URI.matcher(text);
        if (!uri.matches()) {
            throw Storages.invalid("an S3 location has the form s3://bucket/folder");
        }
        if (!BUCKET.matcher(uri.group(2)).matches() || text.contains("?")) {
            throw Storages.invalid("an S3 location holds only a bucket and a folder, as in s3://bucket/folder."
                    + " Give credentials and the endpoint as settings, such as fs.s3a.access.key and fs.s3a.endpoint");
        }
        List<String> names = names(uri.group(3));
        if (hasDots(names)) {
            throw Storages.invalid("an S3 location cannot hold '.' or '..' as a folder");
        }
        String prefix = names.isEmpty() ? "" : String.join("/", names) + "/";
        return new S3Location(uri.group(1).toLowerCase(Locale.ROOT), uri.group(2), prefix);
    }

    /** The key of a file in the warehouse. */
    String key(String path) {
        List<String> names = names(path);
        if (path.startsWith("/") || hasDots(names)) {
            throw new WeirException(
                    Kind.INVALID,
                    "Cannot use the path '%s': it must be relative and stay in %s.".formatted(path, this));
        }
        return prefix + String.join("/", names);
    }

    /** What the keys in a folder of the warehouse start with. */
    String prefixOf(String folder) {
        String key = key(folder);
        return key.equals(prefix) ? prefix : key + "/";
    }

    String uriOf(String key) {
        return scheme + "://" + bucket + "/" + key;
    }

    @Override
    public String toString() {
        String uri = uriOf(prefix);
        return uri.substring(0, uri.length() - 1);
    }

    private static List<String> names(String path) {
        return Arrays.stream(path.split("/", -1))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static boolean hasDots(List<String> names) {
        return names.contains(".") || names.contains("..");
    }
}
