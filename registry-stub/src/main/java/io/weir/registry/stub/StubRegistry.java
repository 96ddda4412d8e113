package io.weir.registry.stub;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The part of Confluent's Schema Registry API that serializers use, in memory, on a free loopback port. It checks no
 * compatibility and forgets everything when closed. Thread-safe.
 */
public final class StubRegistry implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String HOST = "127.0.0.1";
    private static final Pattern NAMED = Pattern.compile("(/schemas/ids|/schemas/guids|/subjects)/([^/]+)(.*)");
    private static final Pattern VERSION = Pattern.compile("/versions/(\\d{1,9})");

    private final Subjects subjects = new Subjects();
    private final AtomicInteger requests = new AtomicInteger();
    private final HttpServer server;
    private volatile int failure;
    private volatile Map<String, String> requiredHeaders = Map.of();

    private StubRegistry(HttpServer server) throws IOException {
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getAllByName(HOST)[0], 0), 0);
        server.createContext("/", this::serve);
        server.start();
    }

    public static StubRegistry start() {
        return start(null);
    }

    /** Serves HTTPS, or HTTP if {@code tls} is null. */
    public static StubRegistry start(@Nullable HttpsConfigurator tls) {
        try {
            if (tls == null) {
                return new StubRegistry(HttpServer.create());
            }
            HttpsServer server = HttpsServer.create();
            server.setHttpsConfigurator(tls);
            return new StubRegistry(server);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start the stub Schema Registry.", e);
        }
    }

    /** The value for {@code schema.registry.url}. */
    public String url() {
        String scheme = server instanceof HttpsServer ? "https" : "http";
        return scheme + "://" + HOST + ":" + server.getAddress().getPort();
    }

    /** Registers an Avro schema, and returns its id. */
    public int register(String subject, String schema) {
        return register(subject, Map.of("schema", schema));
    }

    /** Registers what a client would post, such as {@code schema} with {@code references}, and returns its id. */
    public int register(String subject, Map<String, ?> request) {
        return subjects.register(subject, JSON.valueToTree(request)).path("id").asInt();
    }

    public String schema(int id) {
        return subjects.byId(id).path("schema").asText();
    }

    public UUID guid(int id) {
        return UUID.fromString(subjects.byId(id).path("guid").asText());
    }

    public List<String> subjects() {
        return subjects.names();
    }

    /** How many requests have arrived, the refused ones too. */
    public int requests() {
        return requests.get();
    }

    /** Refuses every request until {@link #recover}, with an HTTP status or a five-digit error code. */
    public void failWith(int code) {
        failure = code;
    }

    public void recover() {
        failure = 0;
    }

    /** From now on answers 401 to a request that lacks one of these headers. */
    public void requireHeaders(Map<String, String> headers) {
        requiredHeaders = Map.copyOf(headers);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        requests.incrementAndGet();
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            try {
                admit(exchange);
                reply(exchange, 200, answer(exchange, body));
            } catch (Refusal e) {
                reply(exchange, e.status(), Map.of("error_code", e.code(), "message", String.valueOf(e.getMessage())));
            } catch (JsonProcessingException | IllegalArgumentException e) {
                reply(exchange, 400, Map.of("error_code", 400, "message", "Malformed request"));
            }
        }
    }

    private void admit(HttpExchange exchange) {
        int code = failure;
        if (code != 0) {
            throw new Refusal(code, "Failing as told");
        }
        requiredHeaders.forEach((name, value) -> {
            if (!value.equals(exchange.getRequestHeaders().getFirst(name))) {
                throw new Refusal(401, "Unauthorized");
            }
        });
    }

    private Object answer(HttpExchange exchange, byte[] body) throws IOException {
        String path = exchange.getRequestURI().getRawPath();
        if (path.equals("/subjects")) {
            return subjects.names();
        }
        Matcher named = NAMED.matcher(path);
        if (!named.matches()) {
            throw notFound();
        }
        String name = URLDecoder.decode(named.group(2).replace("+", "%2B"), UTF_8);
        Matcher version = VERSION.matcher(named.group(3));
        String rest = version.matches() ? "/versions/N" : named.group(3);
        return switch (exchange.getRequestMethod() + " " + named.group(1) + rest) {
            case "GET /schemas/ids" -> subjects.byId(Integer.parseInt(name));
            case "GET /schemas/guids" -> subjects.byGuid(name);
            case "GET /subjects/versions/latest" -> subjects.latest(name);
            case "GET /subjects/versions/N" -> subjects.version(name, Integer.parseInt(version.group(1)));
            case "POST /subjects/versions" -> subjects.register(name, JSON.readValue(body, JsonNode.class));
            case "POST /subjects" -> subjects.lookUp(name, JSON.readValue(body, JsonNode.class));
            default -> throw notFound();
        };
    }

    private static Refusal notFound() {
        return new Refusal(404, "HTTP 404 Not Found");
    }

    private static void reply(HttpExchange exchange, int status, Object content) throws IOException {
        byte[] body = JSON.writeValueAsBytes(content);
        exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
        // On a kept connection, Nagle's algorithm would hold each body back for 40 ms.
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }
}
