package io.weir.demo.stack;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** A client of Connect's REST API. */
final class Rest {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Duration REBALANCE_PAUSE = Duration.ofMillis(250);
    private static final int REBALANCE_ATTEMPTS = 240;

    private final String url;
    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    Rest(String url) {
        this.url = url;
    }

    String url() {
        return url;
    }

    /** Whether a server is there and answers this path with 200. */
    boolean answers(String path) {
        try {
            return send("GET", path, "").statusCode() == HttpURLConnection.HTTP_OK;
        } catch (IOException notListening) {
            return false;
        }
    }

    JsonNode get(String path) {
        return call("GET", path, "");
    }

    /** Makes a request that must succeed, and repeats it while the worker is busy with a rebalance. */
    JsonNode call(String method, String path, String body) {
        try {
            HttpResponse<String> response = send(method, path, body);
            for (int attempt = 1; isRebalancing(response) && attempt < REBALANCE_ATTEMPTS; attempt++) {
                Await.sleep(REBALANCE_PAUSE);
                response = send(method, path, body);
            }
            if (response.statusCode() >= HttpURLConnection.HTTP_BAD_REQUEST) {
                throw new StackException("Connect answered %s %s with %d: %s"
                        .formatted(method, path, response.statusCode(), response.body()));
            }
            return Json.parse(response.body());
        } catch (IOException e) {
            throw new StackException("Connect did not answer %s %s".formatted(method, path), e);
        }
    }

    private HttpResponse<String> send(String method, String path, String body) throws IOException {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url + path))
                .method(method, BodyPublishers.ofString(body))
                .header("Content-Type", "application/json")
                .timeout(TIMEOUT)
                .build();
        try {
            return client.send(request, BodyHandlers.ofString());
        } catch (InterruptedException e) {
            throw StackException.interrupted(e);
        }
    }

    private static boolean isRebalancing(HttpResponse<String> response) {
        return response.statusCode() >= HttpURLConnection.HTTP_CONFLICT
                && response.body().contains("rebalance");
    }
}
