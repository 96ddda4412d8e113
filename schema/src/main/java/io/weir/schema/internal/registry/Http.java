package io.weir.schema.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One HTTP exchange at a time, on the caller's thread, so there is nothing to close. Thread-safe. */
final class Http {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int MAX_REPLY_BYTES = 16 << 20;

    private final int connectTimeoutMillis;
    private final int readTimeoutMillis;
    private final @Nullable Proxy proxy;
    private final SSLSocketFactory sockets;
    private final boolean checksHostName;

    /** A reply whose body is the missing node if it was not JSON. */
    record Reply(int status, JsonNode body) {}

    Http(RegistryConfig config) {
        connectTimeoutMillis = config.number("http.connect.timeout.ms");
        readTimeoutMillis = config.number("http.read.timeout.ms");
        proxy = proxy(config);
        sockets = Tls.sockets(config);
        checksHostName = config.has("ssl.endpoint.identification.algorithm");
    }

    /** Posts {@code body}, or gets if there is none. */
    Reply send(String url, Map<String, String> headers, @Nullable String body) throws IOException {
        HttpURLConnection connection = open(URI.create(url).toURL());
        headers.forEach(connection::setRequestProperty);
        try {
            if (body != null) {
                connection.setDoOutput(true);
                try (OutputStream out = connection.getOutputStream()) {
                    out.write(body.getBytes(UTF_8));
                }
            }
            int status = connection.getResponseCode();
            try (InputStream in = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                return new Reply(status, in == null ? MissingNode.getInstance() : parse(in));
            }
        } catch (IOException e) {
            connection.disconnect();
            throw e;
        }
    }

    private HttpURLConnection open(URL url) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) (proxy == null ? url.openConnection() : url.openConnection(proxy));
        connection.setConnectTimeout(connectTimeoutMillis);
        connection.setReadTimeout(readTimeoutMillis);
        connection.setUseCaches(false);
        // A redirect would carry credentials to a host that nobody configured.
        connection.setInstanceFollowRedirects(false);
        if (connection instanceof HttpsURLConnection https) {
            https.setSSLSocketFactory(sockets);
            if (!checksHostName) {
                https.setHostnameVerifier((host, session) -> true);
            }
        }
        return connection;
    }

    private static JsonNode parse(InputStream in) throws IOException {
        byte[] body = in.readNBytes(MAX_REPLY_BYTES + 1);
        if (body.length > MAX_REPLY_BYTES) {
            throw new IOException("the reply is larger than 16 MiB");
        }
        try {
            return JSON.readTree(body);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    private static @Nullable Proxy proxy(RegistryConfig config) {
        int port = config.number("proxy.port");
        if (!config.has("proxy.host") && port < 0) {
            return null;
        }
        if (port < 1) {
            throw config.invalid("proxy.port", "a proxy needs a port");
        }
        String host = config.required("proxy.host", "a proxy");
        return new Proxy(Proxy.Type.HTTP, InetSocketAddress.createUnresolved(host, port));
    }
}
