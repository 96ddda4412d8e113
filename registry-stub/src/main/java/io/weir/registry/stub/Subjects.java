package io.weir.registry.stub;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** The registered schemas, and the versions of each subject, as the REST API shows them. Thread-safe. */
final class Subjects {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final List<ObjectNode> schemas = new ArrayList<>();
    private final Map<JsonNode, Integer> ids = new HashMap<>();
    private final Map<String, List<Integer>> idsBySubject = new TreeMap<>();

    synchronized ObjectNode register(String subject, JsonNode request) {
        ObjectNode content = content(request);
        int id = ids.computeIfAbsent(content, unused -> add(content));
        List<Integer> versions = idsBySubject.computeIfAbsent(subject, unused -> new ArrayList<>());
        if (!versions.contains(id)) {
            versions.add(id);
        }
        return lookUp(subject, request);
    }

    synchronized ObjectNode lookUp(String subject, JsonNode request) {
        int index = versions(subject).indexOf(ids.get(content(request)));
        if (index < 0) {
            throw schemaNotFound();
        }
        return version(subject, index + 1);
    }

    synchronized ObjectNode version(String subject, int version) {
        List<Integer> versions = versions(subject);
        if (version < 1 || version > versions.size()) {
            throw new Refusal(40402, "Version not found");
        }
        return byId(versions.get(version - 1)).put("subject", subject).put("version", version);
    }

    synchronized ObjectNode latest(String subject) {
        return version(subject, versions(subject).size());
    }

    synchronized ObjectNode byId(int id) {
        if (id < 1 || id > schemas.size()) {
            throw schemaNotFound();
        }
        return schemas.get(id - 1).deepCopy();
    }

    synchronized ObjectNode byGuid(String guid) {
        return schemas.stream()
                .filter(schema -> schema.path("guid").asText().equals(guid))
                .findFirst()
                .orElseThrow(Subjects::schemaNotFound)
                .deepCopy();
    }

    synchronized List<String> names() {
        return List.copyOf(idsBySubject.keySet());
    }

    private int add(ObjectNode content) {
        int id = schemas.size() + 1;
        UUID guid = UUID.nameUUIDFromBytes(content.toString().getBytes(UTF_8));
        schemas.add(content.deepCopy().put("id", id).put("guid", guid.toString()));
        return id;
    }

    private List<Integer> versions(String subject) {
        List<Integer> versions = idsBySubject.get(subject);
        if (versions == null) {
            throw new Refusal(40401, "Subject not found");
        }
        return versions;
    }

    /** What makes two registrations the same schema. */
    private static ObjectNode content(JsonNode request) {
        String type = request.path("schemaType").asText("AVRO");
        String text = request.path("schema").asText();
        ObjectNode content = JSON.createObjectNode();
        if (type.equals("AVRO")) {
            content.put("schema", compact(text));
        } else {
            content.put("schema", text).put("schemaType", type);
        }
        for (String part : List.of("references", "ruleSet")) {
            if (!request.path(part).isEmpty()) {
                content.set(part, request.get(part));
            }
        }
        return content;
    }

    private static String compact(String schema) {
        try {
            return JSON.readValue(schema, JsonNode.class).toString();
        } catch (JsonProcessingException e) {
            throw new Refusal(42201, "Invalid schema: " + e.getOriginalMessage());
        }
    }

    private static Refusal schemaNotFound() {
        return new Refusal(40403, "Schema not found");
    }
}
