package io.weir.schema.internal.registry;

import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Range.between;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.PASSWORD;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/**
 * The client's settings. Their names are Confluent's, less the {@code schema.registry.} that some of them start with,
 * so that each user of the client can offer them under a prefix of its own.
 */
public final class RegistryConfig {
    /** Follows the prefix in settings that add an HTTP header, which no {@code ConfigDef} can list. */
    public static final String REQUEST_HEADER = "request.header.";

    private static final List<Setting> SETTINGS = List.of(
            secret("url", "The registry's URLs, comma-separated. Hidden because a URL may hold a password."),
            number("http.connect.timeout.ms", 60_000, atLeast(1), "How long to wait for a connection."),
            number("http.read.timeout.ms", 60_000, atLeast(1), "How long to wait for a reply."),
            number("max.retries", 3, atLeast(0), "Further rounds over all URLs before a request counts as an outage."),
            number("retries.wait.ms", 1000, atLeast(0), "The longest wait before the first retry. It then doubles."),
            number("retries.max.wait.ms", 20_000, atLeast(0), "The longest wait before any retry."),
            number("max.schemas.per.subject", 1000, atLeast(1), "How many schemas are cached, over all subjects."),
            text("proxy.host", "The host of an HTTP proxy."),
            number("proxy.port", -1, between(-1, 65_535), "The port of that proxy."),
            choice("basic.auth.credentials.source", "Where the user and password are.", "URL", "USER_INFO"),
            secret("basic.auth.user.info", "user:password, for Basic authentication."),
            choice("bearer.auth.credentials.source", "Where tokens come from.", "STATIC_TOKEN", "OAUTHBEARER"),
            secret("bearer.auth.token", "A fixed bearer token."),
            text("bearer.auth.issuer.endpoint.url", "The OAuth token endpoint."),
            text("bearer.auth.client.id", "The OAuth client's id."),
            secret("bearer.auth.client.secret", "The OAuth client's secret."),
            text("bearer.auth.scope", "The OAuth scope to ask for."),
            number("bearer.auth.cache.expiry.buffer.seconds", 300, atLeast(0), "How early a token is renewed."),
            text("bearer.auth.logical.cluster", "Sent as the header target-sr-cluster."),
            text("bearer.auth.identity.pool.id", "Sent as the header Confluent-Identity-Pool-Id."),
            text("ssl.protocol", "The newest TLS version to use, such as TLSv1.2. Unset, the JVM's."),
            text("ssl.truststore.location", "A file of trusted certificates. Unset, the JVM's are trusted."),
            secret("ssl.truststore.password", "That file's password."),
            choice("ssl.truststore.type", "That file's format.", "JKS", "PKCS12", "PEM"),
            secret("ssl.truststore.certificates", "Trusted certificates as PEM text, in place of a file."),
            text("ssl.keystore.location", "A file with the client's key and certificates."),
            secret("ssl.keystore.password", "That file's password."),
            choice("ssl.keystore.type", "That file's format.", "JKS", "PKCS12", "PEM"),
            secret("ssl.keystore.key", "The client's PKCS #8 key as PEM text, in place of a file."),
            secret("ssl.keystore.certificate.chain", "That key's certificates as PEM text."),
            secret("ssl.key.password", "The key's password, if it has its own."),
            new Setting(
                    "ssl.endpoint.identification.algorithm",
                    STRING,
                    "https",
                    ConfigDef.CaseInsensitiveValidString.in("https", ""),
                    "Empty turns off the check of the registry's host name."));

    private final String prefix;
    private final Map<String, Object> values;
    private final Map<String, String> requestHeaders = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private RegistryConfig(Map<String, ?> settings, String prefix) {
        this.prefix = prefix;
        ConfigDef definition = configDef(prefix);
        Map<String, Object> given = new HashMap<>();
        settings.forEach((key, value) -> {
            if (!key.startsWith(prefix) || value == null) {
                return;
            }
            if (key.startsWith(name(REQUEST_HEADER))) {
                requestHeaders.put(key.substring(name(REQUEST_HEADER).length()), asText(value));
            } else if (definition.names().contains(key)) {
                given.put(key, asText(value));
            } else {
                throw new ConfigException(
                        "Weir's Schema Registry client has no setting %s. Correct it or remove it.".formatted(key));
            }
        });
        values = definition.parse(given);
    }

    /** The settings under {@code prefix}, such as {@code weir.schema.registry.}. None is marked required. */
    public static ConfigDef configDef(String prefix) {
        ConfigDef definition = new ConfigDef();
        int order = 0;
        for (Setting setting : SETTINGS) {
            definition.define(
                    prefix + setting.name(),
                    setting.type(),
                    setting.fallback(),
                    setting.validator(),
                    order == 0 ? ConfigDef.Importance.HIGH : ConfigDef.Importance.LOW,
                    setting.doc(),
                    "Schema Registry",
                    ++order,
                    ConfigDef.Width.MEDIUM,
                    prefix + setting.name());
        }
        return definition;
    }

    /**
     * Reads the settings that start with {@code prefix}, and ignores the others.
     *
     * @throws ConfigException if one is unknown or malformed
     */
    public static RegistryConfig from(Map<String, ?> settings, String prefix) {
        return new RegistryConfig(settings, prefix);
    }

    public int cacheCapacity() {
        return number("max.schemas.per.subject");
    }

    /** The setting's name as the user writes it. */
    String name(String setting) {
        return prefix + setting;
    }

    int number(String setting) {
        return (Integer) Objects.requireNonNull(values.get(name(setting)));
    }

    /** The value, secret or not; empty if unset. */
    String text(String setting) {
        Object value = values.get(name(setting));
        return value == null ? "" : asText(value);
    }

    boolean has(String setting) {
        return !text(setting).isEmpty();
    }

    String required(String setting, String purpose) {
        if (!has(setting)) {
            throw new ConfigException("Set %s: it is needed for %s.".formatted(name(setting), purpose));
        }
        return text(setting);
    }

    Map<String, String> requestHeaders() {
        return requestHeaders;
    }

    /** Never shows the value, which may be secret. */
    ConfigException invalid(String setting, String problem) {
        return new ConfigException("Invalid value for %s: %s.".formatted(name(setting), problem));
    }

    private static String asText(Object value) {
        if (value instanceof List<?> list) {
            return String.join(",", list.stream().map(String::valueOf).toList());
        }
        return value instanceof Password password ? password.value() : value.toString();
    }

    private static Setting text(String name, String doc) {
        return new Setting(name, STRING, null, null, doc);
    }

    private static Setting secret(String name, String doc) {
        return new Setting(name, PASSWORD, null, null, doc);
    }

    private static Setting number(String name, int fallback, ConfigDef.Range range, String doc) {
        return new Setting(name, INT, fallback, range, doc);
    }

    private static Setting choice(String name, String doc, String... choices) {
        ConfigDef.Validator oneOf = ConfigDef.CaseInsensitiveValidString.in(choices);
        ConfigDef.Validator unsetOrOneOf = ConfigDef.LambdaValidator.with(
                (key, value) -> {
                    if (value != null && !value.equals("")) {
                        oneOf.ensureValid(key, value);
                    }
                },
                () -> String.join(", ", choices));
        return new Setting(name, STRING, null, unsetOrOneOf, doc);
    }

    private record Setting(
            String name,
            ConfigDef.Type type,
            @Nullable Object fallback,
            ConfigDef.@Nullable Validator validator,
            String doc) {}
}
