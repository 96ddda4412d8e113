package io.weir.schema.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * The headers that tell the registry who asks. Credentials that are given count even if no {@code credentials.source}
 * points at them. Thread-safe.
 */
final class Credentials {
    private static final String AUTHORIZATION = "Authorization";
    private static final String BASIC_SOURCE = "basic.auth.credentials.source";
    private static final String BEARER_SOURCE = "bearer.auth.credentials.source";

    private final Map<String, String> fixed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final @Nullable OAuthTokens oauth;

    Credentials(RegistryConfig config, Http http, InstantSource clock) {
        boolean basic = uses(config, BASIC_SOURCE, "USER_INFO", "basic.auth.user.info");
        boolean staticToken = uses(config, BEARER_SOURCE, "STATIC_TOKEN", "bearer.auth.token");
        boolean issued = uses(config, BEARER_SOURCE, "OAUTHBEARER", "bearer.auth.issuer.endpoint.url")
                || uses(config, BEARER_SOURCE, "OAUTHBEARER", "bearer.auth.client.id");
        if ((basic && (staticToken || issued)) || (staticToken && issued)) {
            throw new ConfigException("The settings %s and %s give two ways to authenticate. Keep one."
                    .formatted(config.name("basic.auth.*"), config.name("bearer.auth.*")));
        }
        config.requestHeaders()
                .forEach((name, value) -> put(config, RegistryConfig.REQUEST_HEADER + name, name, value));
        putIfSet(config, "bearer.auth.logical.cluster", "target-sr-cluster");
        putIfSet(config, "bearer.auth.identity.pool.id", "Confluent-Identity-Pool-Id");
        if (basic) {
            fixed.put(AUTHORIZATION, basic(config.required("basic.auth.user.info", "Basic authentication")));
        } else if (staticToken) {
            String token = config.required("bearer.auth.token", "a static token");
            put(config, "bearer.auth.token", AUTHORIZATION, "Bearer " + token);
        }
        oauth = issued ? new OAuthTokens(config, http, clock) : null;
    }

    /** A new map of the headers for a request to {@code endpoint}. */
    Map<String, String> headers(Endpoint endpoint) throws IOException {
        Map<String, String> headers = new HashMap<>(fixed);
        if (oauth != null) {
            headers.put(AUTHORIZATION, "Bearer " + oauth.token());
        } else if (!fixed.containsKey(AUTHORIZATION) && !endpoint.userInfo().isEmpty()) {
            headers.put(AUTHORIZATION, basic(endpoint.userInfo()));
        }
        return headers;
    }

    /** Drops a token that the registry refused. False if the next request would be no different. */
    boolean renew() {
        if (oauth != null) {
            oauth.forget();
        }
        return oauth != null;
    }

    static String basic(String userInfo) {
        return "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
    }

    /** The JDK would refuse any other value with a message that quotes it. */
    static boolean fitsHeader(String value) {
        return value.chars().allMatch(c -> c >= ' ' && c <= '~');
    }

    private static boolean uses(RegistryConfig config, String sourceSetting, String source, String credential) {
        return config.has(sourceSetting) ? config.text(sourceSetting).equalsIgnoreCase(source) : config.has(credential);
    }

    private void putIfSet(RegistryConfig config, String setting, String header) {
        if (config.has(setting)) {
            put(config, setting, header, config.text(setting));
        }
    }

    private void put(RegistryConfig config, String setting, String header, String value) {
        if (!header.matches("[\\w.-]+") || !fitsHeader(value)) {
            throw config.invalid(setting, "an HTTP header is one line of ASCII");
        }
        fixed.put(header, value);
    }
}
