package io.weir.schema.internal.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.net.URLEncoder;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.connect.errors.DataException;

/**
 * A Schema Registry client. It keeps nothing: callers cache what they compile from its answers. Thread-safe.
 *
 * <p>Every call ends in one of three ways: an answer; a {@link DataException}, when the registry says that the schema
 * is unknown or unacceptable; or a {@link RegistryUnavailableException}, when it says nothing about the schema.
 */
public final class RegistryClient {
    private static final int MAX_REFERENCES = 1000;

    private final RestApi api;

    /**
     * Checks the settings and loads key stores, but makes no request.
     *
     * @throws org.apache.kafka.common.config.ConfigException if the settings are incomplete or contradict each other
     */
    public RegistryClient(RegistryConfig config) {
        this(config, InstantSource.system());
    }

    RegistryClient(RegistryConfig config, InstantSource clock) {
        api = new RestApi(config, clock);
    }

    /** The schema that a record names. The registry uses {@code subject} only to choose among its contexts. */
    public RegisteredSchema fetch(SchemaId id, String subject) {
        RestApi.Verdict verdict;
        if (id instanceof SchemaId.Serial serial) {
            String path = "/schemas/ids/" + serial.id();
            verdict = get(path + "?subject=" + encode(subject));
            if (verdict.notFound()) {
                // The producer may name its subjects in another way.
                verdict = get(path);
            }
        } else {
            verdict = get("/schemas/guids/" + ((SchemaId.Guid) id).guid());
        }
        return schema(granted(verdict, "fetch " + id, "Check that the producer uses this registry."));
    }

    public RegisteredSchema latest(String subject) {
        RestApi.Verdict verdict = get("/subjects/" + encode(subject) + "/versions/latest");
        return schema(granted(verdict, "fetch the latest version of " + subject, "Register a schema first."));
    }

    /** Registers an Avro schema, unless the subject has it already, and returns its id. */
    public int register(String subject, String schema, boolean normalize) {
        RestApi.Verdict verdict = post("/subjects/" + encode(subject) + "/versions", schema, normalize);
        String remedy = "Change the schema, or the subject's compatibility level.";
        return granted(verdict, "register a schema under " + subject, remedy)
                .path("id")
                .asInt();
    }

    /** The id of an Avro schema that the subject already has. */
    public int lookUp(String subject, String schema, boolean normalize) {
        RestApi.Verdict verdict = post("/subjects/" + encode(subject), schema, normalize);
        String remedy = "Register it, or set auto.register.schemas=true.";
        return granted(verdict, "find the record's schema under " + subject, remedy)
                .path("id")
                .asInt();
    }

    private RegisteredSchema schema(JsonNode reply) {
        List<String> references = new ArrayList<>();
        collectReferences(reply, new HashSet<>(), references);
        JsonNode rules = reply.path("ruleSet");
        return new RegisteredSchema(
                reply.path("id").asInt(),
                reply.hasNonNull("guid") ? UUID.fromString(reply.path("guid").asText()) : null,
                reply.path("schemaType").asText("AVRO"),
                reply.path("schema").asText(),
                List.copyOf(references),
                !rules.path("domainRules").isEmpty()
                        || !rules.path("encodingRules").isEmpty());
    }

    private void collectReferences(JsonNode schema, Set<String> seen, List<String> texts) {
        for (JsonNode reference : schema.path("references")) {
            String name = reference.path("name").asText();
            if (!seen.add(name)) {
                continue;
            }
            if (seen.size() > MAX_REFERENCES) {
                throw new DataException("The schema has more than %s references.".formatted(MAX_REFERENCES));
            }
            int version = reference.path("version").asInt();
            String path = "/subjects/%s/versions/%s?deleted=true"
                    .formatted(encode(reference.path("subject").asText()), version == -1 ? "latest" : version);
            JsonNode referenced = granted(get(path), "fetch the referenced schema " + name, "Register it again.");
            collectReferences(referenced, seen, texts);
            texts.add(referenced.path("schema").asText());
        }
    }

    private RestApi.Verdict get(String path) {
        return api.ask(path, null, "schema");
    }

    private RestApi.Verdict post(String path, String schema, boolean normalize) {
        String body =
                JsonNodeFactory.instance.objectNode().put("schema", schema).toString();
        return api.ask(path + "?normalize=" + normalize, body, "id");
    }

    private static JsonNode granted(RestApi.Verdict verdict, String action, String remedy) {
        if (!verdict.granted()) {
            throw new DataException(
                    "Cannot %s: the Schema Registry says: %s. %s".formatted(action, verdict.reason(), remedy));
        }
        return verdict.body();
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
