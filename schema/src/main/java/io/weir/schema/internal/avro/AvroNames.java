package io.weir.schema.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;

/** Turns any name into one that Avro allows, as Confluent's {@code scrub.invalid.names} does. */
final class AvroNames {
    private static final Pattern ASCII_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Set<String> PRIMITIVES =
            Set.of("null", "boolean", "int", "long", "float", "double", "bytes", "string");

    private AvroNames() {}

    /** A distinct name for each field of a struct. A name that is allowed is never changed. */
    static List<String> ofFields(Schema struct, Mapping mapping) {
        Set<String> taken = new HashSet<>();
        struct.fields().forEach(field -> taken.add(field.name()));
        List<String> names = new ArrayList<>();
        for (Field field : struct.fields()) {
            String base = allowed(field.name(), mapping);
            String name = base;
            for (int n = 2; !base.equals(field.name()) && !taken.add(name); n++) {
                name = base + "_" + n;
            }
            names.add(name);
        }
        return names;
    }

    static String ofType(String dotted, Mapping mapping) {
        String name = Arrays.stream(dotted.split("\\.", -1))
                .map(part -> allowed(part, mapping))
                .collect(Collectors.joining("."));
        return PRIMITIVES.contains(simple(name)) ? name + "_" : name;
    }

    static String simple(String dotted) {
        return dotted.substring(dotted.lastIndexOf('.') + 1);
    }

    private static String allowed(String name, Mapping mapping) {
        if (mapping.scrubsNames() ? ASCII_NAME.matcher(name).matches() : suitsJavaAvro(name)) {
            return name;
        }
        String encoded = URLEncoder.encode(name, UTF_8);
        return (ASCII_NAME.matcher(encoded).lookingAt() ? "" : "x") + encoded.replaceAll("\\W", "_");
    }

    private static boolean suitsJavaAvro(String name) {
        return !name.isEmpty()
                && !Character.isDigit(name.charAt(0))
                && name.chars().allMatch(c -> c == '_' || Character.isLetterOrDigit(c));
    }
}
