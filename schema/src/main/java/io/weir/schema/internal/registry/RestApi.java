package io.weir.schema.internal.registry;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Gets the registry's verdict on a request, through failover and retries. Only a reply that is plainly the registry's
 * own is a verdict: a proxy's error page or a wrong path must not condemn a record. Thread-safe.
 */
final class RestApi {
    private static final String CONTENT_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final Set<Integer> NOT_FOUND = Set.of(40401, 40402, 40403);
    private static final Set<Integer> REJECTED = Set.of(409, 40901, 42201, 42202, 42208, 42209);
    private static final int OPERATION_NOT_PERMITTED = 42205;

    private final List<Endpoint> endpoints;
    private final Http http;
    private final Credentials credentials;
    private final int maxRetries;
    private final long firstWaitMillis;
    private final long maxWaitMillis;
    private volatile int preferred;

    /** What was asked for, or the registry's error. */
    record Verdict(boolean granted, JsonNode body) {
        boolean notFound() {
            return !granted && NOT_FOUND.contains(errorCode(body));
        }

        String reason() {
            String message = body.path("message").asText();
            return "%s (error %s)".formatted(message.substring(0, Math.min(message.length(), 1000)), errorCode(body));
        }
    }

    RestApi(RegistryConfig config, InstantSource clock) {
        endpoints = Arrays.stream(config.required("url", "Avro").split(","))
                .filter(url -> !url.isBlank())
                .map(url -> Endpoint.parse(url, config, "url"))
                .toList();
        if (endpoints.isEmpty()) {
            throw config.invalid("url", "it lists no URL");
        }
        http = new Http(config);
        credentials = new Credentials(config, http, clock);
        maxRetries = config.number("max.retries");
        firstWaitMillis = config.number("retries.wait.ms");
        maxWaitMillis = config.number("retries.max.wait.ms");
    }

    /**
     * Posts {@code body}, or gets if there is none. A granted reply has the field {@code expected}.
     *
     * @throws RegistryUnavailableException if no URL gives a verdict
     */
    Verdict ask(String path, @Nullable String body, String expected) {
        Set<String> failures = new LinkedHashSet<>();
        for (int retries = 0; ; retries++) {
            Verdict verdict = askEach(path, body, expected, failures);
            if (verdict != null) {
                return verdict;
            }
            if (retries == maxRetries || !waitBeforeRetry(retries)) {
                throw new RegistryUnavailableException(
                        "The Schema Registry is unavailable: %s. Check that it runs, and its URL and TLS settings."
                                .formatted(String.join("; ", failures)),
                        false);
            }
        }
    }

    private @Nullable Verdict askEach(String path, @Nullable String body, String expected, Set<String> failures) {
        Verdict notFound = null;
        int first = preferred;
        for (int i = 0; i < endpoints.size(); i++) {
            int index = (first + i) % endpoints.size();
            Endpoint endpoint = endpoints.get(index);
            try {
                Verdict verdict = judge(endpoint, send(endpoint, path, body), expected);
                if (!verdict.notFound()) {
                    preferred = index;
                    return verdict;
                }
                // This node may only be behind the one that took the registration.
                notFound = verdict;
            } catch (IOException e) {
                failures.add(endpoint + ": " + (e.getClass() == IOException.class ? e.getMessage() : e));
            }
        }
        return notFound;
    }

    private Http.Reply send(Endpoint endpoint, String path, @Nullable String body) throws IOException {
        Http.Reply reply = http.send(endpoint.resolve(path), headers(endpoint), body);
        if (reply.status() == 401 && credentials.renew()) {
            return http.send(endpoint.resolve(path), headers(endpoint), body);
        }
        return reply;
    }

    private Map<String, String> headers(Endpoint endpoint) throws IOException {
        Map<String, String> headers = credentials.headers(endpoint);
        headers.putIfAbsent("Accept", CONTENT_TYPE + ", application/json");
        headers.putIfAbsent("Content-Type", CONTENT_TYPE);
        return headers;
    }

    private static Verdict judge(Endpoint endpoint, Http.Reply reply, String expected) throws IOException {
        int status = reply.status();
        int code = errorCode(reply.body());
        if (status == 200 && reply.body().hasNonNull(expected)) {
            return new Verdict(true, reply.body());
        }
        if (status == 401 || status == 403 || code == OPERATION_NOT_PERMITTED) {
            throw new RegistryUnavailableException(
                    "The Schema Registry %s denied access (HTTP %s). Check the credentials and what they may do."
                            .formatted(endpoint, status),
                    true);
        }
        if (status / 100 == 4 && (NOT_FOUND.contains(code) || REJECTED.contains(code))) {
            return new Verdict(false, reply.body());
        }
        // The body stays out of the message: an error page may echo the request's headers.
        throw new IOException(status == 200 ? "the reply is not a registry's" : "HTTP " + status);
    }

    private static int errorCode(JsonNode body) {
        return body.path("error_code").asInt();
    }

    /** False if interrupted. The jitter keeps tasks from returning all at once. */
    private boolean waitBeforeRetry(int retries) {
        long longest = Math.min(maxWaitMillis, firstWaitMillis << Math.min(retries, 30));
        try {
            Thread.sleep(ThreadLocalRandom.current().nextLong(longest / 2, longest + 1));
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
