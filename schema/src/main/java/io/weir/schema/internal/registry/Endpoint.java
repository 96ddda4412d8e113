package io.weir.schema.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A configured URL, split into what may be shown and what may not.
 *
 * @param url without credentials
 * @param userInfo {@code user:password}, or empty
 */
record Endpoint(String url, String userInfo) {
    // Not URI's own split: it finds no host in a name with an underscore, as containers often have.
    private static final Pattern AUTHORITY = Pattern.compile("(?:(.*)@)?((?:[\\w.-]+|\\[[^]]+])(?::(\\d{1,5}))?)");

    static Endpoint parse(String text, RegistryConfig config, String setting) {
        try {
            URI uri = new URI(text.strip());
            Matcher authority = AUTHORITY.matcher(String.valueOf(uri.getRawAuthority()));
            if (isPlainHttp(uri) && authority.matches() && isPort(authority.group(3))) {
                String userInfo = authority.group(1) == null ? "" : authority.group(1);
                return new Endpoint(
                        uri.getScheme() + "://" + authority.group(2) + uri.getRawPath(),
                        URLDecoder.decode(userInfo.replace("+", "%2B"), UTF_8));
            }
        } catch (URISyntaxException e) {
            // Its message quotes the URL, password included.
            throw config.invalid(setting, "a URL is malformed; percent-encode special characters in a password");
        }
        throw config.invalid(setting, "a URL has the form http[s]://[user:password@]host[:port][/path]");
    }

    private static boolean isPlainHttp(URI uri) {
        return String.valueOf(uri.getScheme()).matches("(?i)https?")
                && uri.getRawAuthority() != null
                && uri.getRawQuery() == null
                && uri.getRawFragment() == null
                && !uri.getRawPath().contains("@");
    }

    private static boolean isPort(@Nullable String digits) {
        return digits == null || Integer.parseInt(digits) <= 65_535;
    }

    /** The URL of {@code path}, which starts with a slash, below this one. */
    String resolve(String path) {
        return url.replaceFirst("/+$", "") + path;
    }

    @Override
    public String toString() {
        return url;
    }
}
