package io.weir.schema.internal.registry;

import static io.weir.schema.internal.registry.Clients.INT;
import static io.weir.schema.internal.registry.Clients.client;
import static io.weir.schema.internal.registry.Clients.fetch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.registry.stub.StubRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.connect.errors.DataException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryClientTest {
    @AutoClose
    private final StubRegistry registry = StubRegistry.start();

    @AutoClose
    private final CannedServer other = new CannedServer();

    /** Holds a port on which nothing listens. */
    @AutoClose
    private final Socket closedPort = new Socket();

    @BeforeEach
    void setUp() throws IOException {
        registry.register("t-value", INT);
        closedPort.bind(new InetSocketAddress("127.0.0.1", 0));
    }

    @Test
    void fetchesRegistersAndLooksUp() {
        RegistryClient client = client(registry.url() + "/");

        assertThat(client.register("t-value", "\"long\"", false)).isEqualTo(2);
        assertThat(client.lookUp("t-value", INT, false)).isEqualTo(1);
        assertThat(client.latest("t-value").id()).isEqualTo(2);
        assertThat(client.fetch(new SchemaId.Guid(registry.guid(1)), "t-value").text())
                .isEqualTo(INT);
    }

    @Test
    void spellsRequestsAsTheApiDoes() {
        other.reply(200, "{'id':3,'schema':'x','unknown':1}");
        RegistryClient client = client(other.url() + "/apis/ccompat/v7");

        client.fetch(new SchemaId.Serial(3), ":.ctx:a b&c");
        client.register("a/b", INT, true);

        assertThat(other.requests)
                .containsExactly(
                        "GET /apis/ccompat/v7/schemas/ids/3?subject=%3A.ctx%3Aa%20b%26c null ",
                        "POST /apis/ccompat/v7/subjects/a%2Fb/versions?normalize=true null {\"schema\":\"\\\"int\\\"\"}");
    }

    @Test
    void fetchesEachReferenceOnceAndBeforeItsUsers() {
        registry.register("a", "\"a\"");
        registry.register("b", Map.of("schema", "\"b\"", "references", List.of(reference("a"))));
        int id = registry.register(
                "c", Map.of("schema", "\"c\"", "references", List.of(reference("b"), reference("a"))));

        assertThat(client(registry.url()).fetch(new SchemaId.Serial(id), "c").references())
                .containsExactly("\"a\"", "\"b\"");
    }

    @Test
    void whatTheRegistryDoesNotKnowIsABadRecord() {
        RegistryClient client = client(registry.url(), "max.retries=5");
        int orphan = registry.register("c", Map.of("schema", "\"c\"", "references", List.of(reference("gone"))));

        for (SchemaId id :
                List.of(new SchemaId.Serial(99), new SchemaId.Serial(-1), new SchemaId.Guid(new UUID(1, 2)))) {
            assertThatThrownBy(() -> client.fetch(id, "t-value"))
                    .isInstanceOf(DataException.class)
                    .hasMessageContainingAll(id.toString(), "40403");
        }
        assertThatThrownBy(() -> client.fetch(new SchemaId.Serial(orphan), "c"))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("referenced schema gone");
    }

    @ParameterizedTest
    @ValueSource(ints = {409, 42201})
    void aSchemaThatTheRegistryRejectsIsABadRecord(int code) {
        registry.failWith(code);

        assertThatThrownBy(() -> client(registry.url()).register("t-value", INT, false))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("error " + code);
    }

    @ParameterizedTest
    @ValueSource(ints = {404, 408, 429, 500, 502, 503, 504, 50001, 50002, 50003})
    void retriesAnOutageAndThenReportsIt(int code) {
        RegistryClient client = client(registry.url(), "max.retries=2", "retries.wait.ms=1");
        registry.failWith(code);

        assertOutage(client);
        assertThat(registry.requests()).isEqualTo(3);

        registry.recover();
        assertThat(fetch(client)).isEqualTo(INT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            200 | <html>Sign in</html>
            200 | {}
            200 | ""
            302 | ""
            404 | <html>No such route</html>
            400 | {'message':'Bad request'}
            503 | {'error_code':40403}
            """)
    void aReplyThatIsNotTheRegistrysCondemnsNoRecord(int status, String body) {
        other.reply(status, body);

        assertOutage(client(other.url()));
        assertThat(other.requests).hasSize(1);
    }

    @Test
    void refusedAndSilentConnectionsAreOutages() throws IOException {
        assertOutage(client(closedUrl()));
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getByName("127.0.0.1"))) {
            assertOutage(client("http://127.0.0.1:" + silent.getLocalPort(), "http.read.timeout.ms=20"));
        }
    }

    @Test
    void movesOnToAUrlThatWorksAndStaysThere() {
        other.reply(503, "");
        RegistryClient client = client(closedUrl() + ", " + other.url() + " ," + registry.url());

        assertThat(List.of(fetch(client), fetch(client))).containsOnly(INT);
        assertThat(other.requests).hasSize(1);
    }

    @Test
    void asksEveryNodeBeforeCallingASchemaUnknown() {
        try (StubRegistry behind = StubRegistry.start()) {
            assertThat(fetch(client(behind.url() + "," + registry.url()))).isEqualTo(INT);
        }
    }

    @Test
    void goesThroughAProxy() {
        int port = URI.create(registry.url()).getPort();

        assertThat(fetch(client(closedUrl(), "proxy.host=127.0.0.1", "proxy.port=" + port)))
                .isEqualTo(INT);
    }

    @Test
    void anInterruptEndsTheRetries() {
        registry.failWith(503);
        Thread.currentThread().interrupt();

        assertOutage(client(registry.url(), "max.retries=1000"));
        assertThat(Thread.interrupted()).isTrue();
    }

    private String closedUrl() {
        return "http://127.0.0.1:" + closedPort.getLocalPort();
    }

    private static Map<String, Object> reference(String name) {
        return Map.of("name", name, "subject", name, "version", 1);
    }

    private static void assertOutage(RegistryClient client) {
        assertThatThrownBy(() -> fetch(client))
                .isInstanceOfSatisfying(
                        RegistryUnavailableException.class,
                        e -> assertThat(e.accessDenied()).isFalse());
    }
}
