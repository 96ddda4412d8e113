package io.weir.schema.internal.registry;

import static io.weir.schema.internal.registry.Clients.INT;
import static io.weir.schema.internal.registry.Clients.client;
import static io.weir.schema.internal.registry.Clients.fetch;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import io.weir.registry.stub.StubRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.AlgorithmParameters;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManagerFactory;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Server and client share one self-signed certificate, which is made afresh so that it never expires. */
class TlsTest {
    private static final String PASSWORD = "s3cret-of-test";

    @TempDir
    static Path dir;

    private static Path loopback;
    private static Path misnamed;

    @BeforeAll
    static void makeCertificates() throws Exception {
        loopback = keyStore("ip:127.0.0.1");
        misnamed = keyStore("dns:registry.invalid");
    }

    @Test
    void trustsOnlyWhatItIsToldTo() throws Exception {
        try (StubRegistry registry = serve(loopback, false)) {
            assertThat(fetch(client(registry.url(), trusting(loopback)))).isEqualTo(INT);
            assertThat(fetch(client(registry.url(), trusting(loopback, "ssl.protocol=TLSv1.2"))))
                    .isEqualTo(INT);
            assertThatThrownBy(() -> fetch(client(registry.url()))).isInstanceOf(RegistryUnavailableException.class);
            assertThatThrownBy(() -> fetch(client(registry.url(), trusting(misnamed))))
                    .isInstanceOf(RegistryUnavailableException.class);
        }
    }

    @Test
    void checksTheHostNameUnlessToldNotTo() throws Exception {
        try (StubRegistry registry = serve(misnamed, false)) {
            assertThatThrownBy(() -> fetch(client(registry.url(), trusting(misnamed))))
                    .isInstanceOf(RegistryUnavailableException.class);
            assertThat(fetch(client(registry.url(), trusting(misnamed, "ssl.endpoint.identification.algorithm="))))
                    .isEqualTo(INT);
        }
    }

    @Test
    void presentsAClientCertificateFromAStoreOrFromPem() throws Exception {
        KeyStore store = load(loopback);
        byte[] key = store.getKey("test", PASSWORD.toCharArray()).getEncoded();
        String certificate = pem("CERTIFICATE", store.getCertificate("test").getEncoded());
        Path file = Files.writeString(dir.resolve("all.pem"), pem("ENCRYPTED PRIVATE KEY", encrypt(key)) + certificate);
        String[][] ways = {
            trusting(loopback, "ssl.keystore.location=" + loopback, "ssl.keystore.password=" + PASSWORD),
            {
                "ssl.truststore.certificates=" + certificate,
                "ssl.keystore.certificate.chain=" + certificate,
                "ssl.keystore.key=" + pem("PRIVATE KEY", key)
            },
            {
                "ssl.truststore.type=PEM",
                "ssl.truststore.location=" + file,
                "ssl.keystore.type=PEM",
                "ssl.keystore.location=" + file,
                "ssl.key.password=" + PASSWORD
            }
        };

        try (StubRegistry registry = serve(loopback, true)) {
            assertThatThrownBy(() -> fetch(client(registry.url(), trusting(loopback))))
                    .isInstanceOf(RegistryUnavailableException.class);
            for (String[] settings : ways) {
                assertThat(fetch(client(registry.url(), settings))).isEqualTo(INT);
            }
        }
    }

    @Test
    void aWrongPasswordIsReportedAtOnceAndNotShown() {
        assertThatThrownBy(() ->
                        client("https://127.0.0.1", "ssl.keystore.location=" + loopback, "ssl.keystore.password=guess"))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("weir.schema.registry.ssl.keystore")
                .hasMessageNotContaining("guess");
    }

    private static String[] trusting(Path store, String... more) {
        List<String> settings = new ArrayList<>(List.of(more));
        settings.addAll(List.of("ssl.truststore.location=" + store, "ssl.truststore.password=" + PASSWORD));
        return settings.toArray(String[]::new);
    }

    private static StubRegistry serve(Path identity, boolean needsClientCertificate) throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(load(identity), PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("SunX509");
        trust.init(load(identity));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        StubRegistry registry = StubRegistry.start(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters parameters) {
                SSLParameters ssl = context.getDefaultSSLParameters();
                ssl.setNeedClientAuth(needsClientCertificate);
                parameters.setSSLParameters(ssl);
            }
        });
        registry.register("t-value", INT);
        return registry;
    }

    private static Path keyStore(String subjectName) throws Exception {
        Path store = dir.resolve(subjectName.replace(':', '-') + ".p12");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-alias", "test", "-dname", "CN=test"));
        command.addAll(List.of("-ext", "san=" + subjectName, "-storepass", PASSWORD, "-keystore", store.toString()));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes());
        assertThat(keytool.waitFor()).as(output).isZero();
        return store;
    }

    private static KeyStore load(Path store) throws Exception {
        return KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    }

    /** As OpenSSL does by default. */
    private static byte[] encrypt(byte[] key) throws Exception {
        String algorithm = "PBEWithHmacSHA256AndAES_256";
        Cipher cipher = Cipher.getInstance(algorithm);
        cipher.init(
                Cipher.ENCRYPT_MODE,
                SecretKeyFactory.getInstance(algorithm).generateSecret(new PBEKeySpec(PASSWORD.toCharArray())));
        AlgorithmParameters parameters = AlgorithmParameters.getInstance("PBES2");
        parameters.init(cipher.getParameters().getEncoded());
        return new EncryptedPrivateKeyInfo(parameters, cipher.doFinal(key)).getEncoded();
    }

    private static String pem(String label, byte[] content) {
        return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted(label, Base64.getMimeEncoder().encodeToString(content));
    }
}
