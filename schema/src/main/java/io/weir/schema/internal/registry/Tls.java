package io.weir.schema.internal.registry;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.NoSuchAlgorithmException;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Builds TLS sockets from Kafka's {@code ssl.*} settings. Kafka's own builder is not public API. */
final class Tls {
    private Tls() {}

    static SSLSocketFactory sockets(RegistryConfig config) {
        KeyManager[] keys = load(config, "ssl.keystore", () -> keys(config));
        TrustManager[] trust = load(config, "ssl.truststore", () -> trust(config));
        try {
            if (keys == null && trust == null && !config.has("ssl.protocol")) {
                return SSLContext.getDefault().getSocketFactory();
            }
            SSLContext context =
                    SSLContext.getInstance(config.has("ssl.protocol") ? config.text("ssl.protocol") : "TLS");
            context.init(keys, trust, null);
            return context.getSocketFactory();
        } catch (NoSuchAlgorithmException e) {
            throw config.invalid("ssl.protocol", "this JVM does not have it");
        } catch (GeneralSecurityException e) {
            throw config.invalid("ssl.*", e.toString());
        }
    }

    private static KeyManager @Nullable [] keys(RegistryConfig config) throws IOException, GeneralSecurityException {
        char[] password = config.text(config.has("ssl.key.password") ? "ssl.key.password" : "ssl.keystore.password")
                .toCharArray();
        KeyStore store;
        if (config.has("ssl.keystore.key") || config.has("ssl.keystore.certificate.chain")) {
            store = Pem.keyStore(
                    config.required("ssl.keystore.key", "a client certificate"),
                    config.required("ssl.keystore.certificate.chain", "a client key"),
                    password);
        } else if (!config.has("ssl.keystore.location")) {
            return null;
        } else if (isPem(config, "ssl.keystore")) {
            String pem = Files.readString(location(config, "ssl.keystore"));
            store = Pem.keyStore(pem, pem, password);
        } else {
            store = read(config, "ssl.keystore");
        }
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, password);
        return factory.getKeyManagers();
    }

    private static TrustManager @Nullable [] trust(RegistryConfig config) throws IOException, GeneralSecurityException {
        KeyStore store;
        if (config.has("ssl.truststore.certificates")) {
            store = Pem.trustStore(config.text("ssl.truststore.certificates"));
        } else if (!config.has("ssl.truststore.location")) {
            return null;
        } else if (isPem(config, "ssl.truststore")) {
            store = Pem.trustStore(Files.readString(location(config, "ssl.truststore")));
        } else {
            store = read(config, "ssl.truststore");
        }
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return factory.getTrustManagers();
    }

    private static KeyStore read(RegistryConfig config, String group) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(config.has(group + ".type") ? config.text(group + ".type") : "JKS");
        String password = config.text(group + ".password");
        try (InputStream in = Files.newInputStream(location(config, group))) {
            store.load(in, password.isEmpty() ? null : password.toCharArray());
        }
        return store;
    }

    private static boolean isPem(RegistryConfig config, String group) {
        return config.text(group + ".type").equalsIgnoreCase("PEM");
    }

    private static Path location(RegistryConfig config, String group) {
        return Path.of(config.text(group + ".location"));
    }

    private static <T> @Nullable T load(RegistryConfig config, String group, Loader<T> loader) {
        try {
            return loader.load();
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw config.invalid(group + ".*", "cannot load it (%s); check its type and passwords".formatted(e));
        }
    }

    private interface Loader<T> {
        @Nullable
        T load() throws IOException, GeneralSecurityException;
    }
}
