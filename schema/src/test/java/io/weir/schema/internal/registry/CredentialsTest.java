package io.weir.schema.internal.registry;

import static io.weir.schema.internal.registry.Clients.INT;
import static io.weir.schema.internal.registry.Clients.client;
import static io.weir.schema.internal.registry.Clients.fetch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.weir.registry.stub.StubRegistry;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest {
    private static final String SECRET = "s3cret";

    @AutoClose
    private final StubRegistry registry = StubRegistry.start();

    @AutoClose
    private final CannedServer issuer = new CannedServer();

    private final AtomicLong seconds = new AtomicLong();

    @BeforeEach
    void setUp() {
        registry.register("t-value", INT);
    }

    @Test
    void sendsBasicCredentialsFromASettingOrTheUrl() {
        // me:p@s+s
        registry.requireHeaders(Map.of("Authorization", "Basic bWU6cEBzK3M="));

        assertThat(fetch(client(
                        registry.url(), "basic.auth.credentials.source=USER_INFO", "basic.auth.user.info=me:p@s+s")))
                .isEqualTo(INT);
        assertThat(fetch(client(registry.url(), "basic.auth.user.info=me:p@s+s")))
                .isEqualTo(INT);
        assertThat(fetch(client(registry.url().replace("//", "//me:p%40s+s@")))).isEqualTo(INT);
    }

    @Test
    void sendsAStaticTokenAndExtraHeaders() {
        registry.requireHeaders(Map.of(
                "Authorization",
                "Bearer abc",
                "target-sr-cluster",
                "c",
                "Confluent-Identity-Pool-Id",
                "p",
                "X-Team",
                "ads"));

        RegistryClient client = client(
                registry.url(),
                "bearer.auth.credentials.source=STATIC_TOKEN",
                "bearer.auth.token=abc",
                "bearer.auth.logical.cluster=c",
                "bearer.auth.identity.pool.id=p",
                "request.header.X-Team=ads");

        assertThat(fetch(client)).isEqualTo(INT);
    }

    @Test
    void keepsAnIssuedTokenUntilItNearsItsEndOrIsRefused() {
        RegistryClient client = oauthClient();
        issue("first");
        fetch(client);
        seconds.set(3299);
        fetch(client);
        assertThat(issuer.requests)
                .containsExactly("POST /token Basic d2VpcjpzM2NyZXQ= grant_type=client_credentials&scope=a+b");

        seconds.set(3300);
        fetch(client);
        assertThat(issuer.requests).hasSize(2);

        issue("after-revocation");
        assertThat(fetch(client)).isEqualTo(INT);
    }

    @ParameterizedTest
    @CsvSource({"400, true", "401, true", "503, false", "200, false"})
    void anIssuersTroubleCondemnsNoRecord(int status, boolean denied) {
        issuer.reply(status, "{'error':'" + SECRET + " is wrong'}");

        RegistryUnavailableException failure =
                catchThrowableOfType(RegistryUnavailableException.class, () -> fetch(oauthClient()));

        assertThat(failure.accessDenied()).isEqualTo(denied);
        assertThat(trace(failure)).contains(issuer.url()).doesNotContain(SECRET);
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403, 40101, 40301, 42205})
    void aDenialIsNeitherRetriedNorABadRecord(int code) {
        registry.failWith(code);
        RegistryClient client = client(registry.url().replace("//", "//me:" + SECRET + "@"), "max.retries=3");

        RegistryUnavailableException failure =
                catchThrowableOfType(RegistryUnavailableException.class, () -> client.register("t-value", INT, false));

        assertThat(failure.accessDenied()).isTrue();
        assertThat(trace(failure)).contains(registry.url()).doesNotContain(SECRET);
        assertThat(registry.requests()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            url=http://me:s3cret ^@127.0.0.1                        | url: a URL is malformed
            url=http://me:s3cret/x@127.0.0.1                        | url: a URL has the form
            url=http://me:s3cret,x@127.0.0.1                        | url: a URL has the form
            url=me:s3cret@127.0.0.1:8081                            | url: a URL has the form
            url=ftp://me:s3cret@127.0.0.1                           | url: a URL has the form
            url=http://me:s3cret@127.0.0.1:99999                    | url: a URL has the form
            bearer.auth.token=s3cret\\n2                            | bearer.auth.token: an HTTP header is one line
            request.header.X-Key=s3cret\\n2                         | request.header.X-Key: an HTTP header is one line
            bearer.auth.tokn=s3cret                                 | no setting weir.schema.registry.bearer.auth.tokn
            bearer.auth.token=s3cret;basic.auth.user.info=me:s3cret | two ways to authenticate
            basic.auth.credentials.source=USER_INFO                 | Set weir.schema.registry.basic.auth.user.info
            bearer.auth.credentials.source=OAUTHBEARER              | Set weir.schema.registry.bearer.auth.issuer
            bearer.auth.credentials.source=SASL_OAUTHBEARER_INHERIT | bearer.auth.credentials.source
            ssl.keystore.key=s3cret;ssl.keystore.certificate.chain=x | no PEM block
            bearer.auth.client.id=me                                | Set weir.schema.registry.bearer.auth.issuer
            bearer.auth.issuer.endpoint.url=http://me:s3cret@127.0.0.1 | credentials belong in
            ssl.protocol=TLSv9                                      | ssl.protocol
            proxy.host=127.0.0.1                                    | a proxy needs a port
            """)
    void aMistakeIsNamedWithoutItsSecret(String settings, String message) {
        ConfigException failure = catchThrowableOfType(
                ConfigException.class,
                () -> client(registry.url(), settings.replace("\\n", "\n").split(";")));

        assertThat(failure).hasMessageContaining(message);
        assertThat(trace(failure)).doesNotContain(SECRET);
    }

    @Test
    void settingsThatMayHoldASecretAreHiddenFromLogs() {
        assertThat(RegistryConfig.configDef("").configKeys().values())
                .filteredOn(key -> key.name.matches("url|.*(password|secret|token|user\\.info|\\.key)"))
                .hasSize(8)
                .allMatch(key -> key.type == ConfigDef.Type.PASSWORD);
    }

    private void issue(String token) {
        issuer.reply(200, "{'access_token':'" + token + "','expires_in':3600}");
        registry.requireHeaders(Map.of("Authorization", "Bearer " + token));
    }

    private RegistryClient oauthClient() {
        RegistryConfig config = Clients.config(
                registry.url(),
                "bearer.auth.credentials.source=OAUTHBEARER",
                "bearer.auth.issuer.endpoint.url=" + issuer.url() + "/token",
                "bearer.auth.client.id=weir",
                "bearer.auth.client.secret=" + SECRET,
                "bearer.auth.scope=a b");
        return new RegistryClient(config, () -> Instant.ofEpochSecond(seconds.get()));
    }

    private static String trace(Throwable failure) {
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return trace.toString();
    }
}
