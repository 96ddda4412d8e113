package io.weir.schema.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;

/** Gets bearer tokens by OAuth's client credentials grant, and keeps each until shortly before it ends. Thread-safe. */
final class OAuthTokens {
    private static final int ASSUMED_LIFETIME_SECONDS = 3600;

    private final Http http;
    private final InstantSource clock;
    private final Endpoint issuer;
    private final Map<String, String> headers;
    private final String form;
    private final long bufferSeconds;
    private String token = "";
    private Instant renewAt = Instant.MIN;

    OAuthTokens(RegistryConfig config, Http http, InstantSource clock) {
        this.http = http;
        this.clock = clock;
        String setting = "bearer.auth.issuer.endpoint.url";
        issuer = Endpoint.parse(config.required(setting, "OAuth"), config, setting);
        if (!issuer.userInfo().isEmpty()) {
            throw config.invalid(setting, "credentials belong in bearer.auth.client.id and bearer.auth.client.secret");
        }
        String client = config.required("bearer.auth.client.id", "OAuth") + ":"
                + config.required("bearer.auth.client.secret", "OAuth");
        headers = Map.of(
                "Authorization", Credentials.basic(client),
                "Accept", "application/json",
                "Content-Type", "application/x-www-form-urlencoded");
        String scope = URLEncoder.encode(config.text("bearer.auth.scope"), UTF_8);
        form = "grant_type=client_credentials" + (scope.isEmpty() ? "" : "&scope=" + scope);
        bufferSeconds = config.number("bearer.auth.cache.expiry.buffer.seconds");
    }

    synchronized String token() throws IOException {
        if (!clock.instant().isBefore(renewAt)) {
            renew();
        }
        return token;
    }

    synchronized void forget() {
        renewAt = Instant.MIN;
    }

    private void renew() throws IOException {
        Http.Reply reply;
        try {
            reply = http.send(issuer.url(), headers, form);
        } catch (IOException e) {
            throw new IOException("cannot reach the token issuer %s: %s".formatted(issuer, e), e);
        }
        if (reply.status() == 400 || reply.status() == 401 || reply.status() == 403) {
            throw new RegistryUnavailableException(
                    "The token issuer %s answered HTTP %s. Check bearer.auth.client.id, its secret and the scope."
                            .formatted(issuer, reply.status()),
                    true);
        }
        String issued = reply.body().path("access_token").asText("");
        if (reply.status() != 200 || issued.isEmpty() || !Credentials.fitsHeader(issued)) {
            throw new IOException(
                    "the token issuer %s answered HTTP %s and no token".formatted(issuer, reply.status()));
        }
        long lifetime = reply.body().path("expires_in").asInt(ASSUMED_LIFETIME_SECONDS);
        token = issued;
        renewAt = clock.instant().plusSeconds(Math.max(lifetime - bufferSeconds, lifetime / 2));
    }
}
