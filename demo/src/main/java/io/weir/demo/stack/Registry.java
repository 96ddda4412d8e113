package io.weir.demo.stack;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A stand-in for a Schema Registry, in this JVM: it registers schemas and returns them by id, and nothing more. */
public final class Registry implements AutoCloseable {
    private static final Pattern REGISTER = Pattern.compile("POST /subjects/[^/]+/versions");
    private static final Pattern FETCH = Pattern.compile("GET /schemas/ids/([1-9]\\d{0,8})");

    private final List<String> schemas = new ArrayList<>();
    private final HttpServer server;
    private boolean available = true;
    private int refusals;

    private record Reply(int status, Map<String, Object> body) {
        static Reply error(int status, int code, String message) {
            return new Reply(status, Map.of("error_code", code, "message", message));
        }
    }

    Registry() {
        try {
            server = HttpServer.create(Loopback.anyPort(), 0);
        } catch (IOException e) {
            throw new StackException("Cannot start the schema registry", e);
        }
        server.createContext("/", this::handle);
        server.start();
    }

    public String url() {
        return "http://" + Loopback.HOST + ":" + server.getAddress().getPort();
    }

    /** The id of a schema, which is new unless the same text was registered before. */
    public synchronized int register(String schema) {
        if (!schemas.contains(schema)) {
            schemas.add(schema);
        }
        return schemas.indexOf(schema) + 1;
    }

    /** While it is not available, the registry answers every request with 503. */
    public synchronized void setAvailable(boolean available) {
        this.available = available;
    }

    /** How many requests it has answered with 503. */
    public synchronized int refusals() {
        return refusals;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String request =
                    exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
            Reply reply = answer(request, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            byte[] body = Json.print(reply.body()).getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/vnd.schemaregistry.v1+json");
            exchange.sendResponseHeaders(reply.status(), body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private synchronized Reply answer(String request, String body) {
        if (!available) {
            refusals++;
            return Reply.error(HTTP_UNAVAILABLE, 50001, "The registry is down.");
        }
        if (REGISTER.matcher(request).matches()) {
            return new Reply(
                    HTTP_OK,
                    Map.of("id", register(Json.parse(body).required("schema").asText())));
        }
        Matcher fetch = FETCH.matcher(request);
        if (!fetch.matches()) {
            return Reply.error(HTTP_NOT_FOUND, HTTP_NOT_FOUND, "This stand-in has no such call.");
        }
        int id = Integer.parseInt(fetch.group(1));
        return id <= schemas.size()
                ? new Reply(HTTP_OK, Map.of("schema", schemas.get(id - 1)))
                : Reply.error(HTTP_NOT_FOUND, 40403, "Schema not found");
    }
}
