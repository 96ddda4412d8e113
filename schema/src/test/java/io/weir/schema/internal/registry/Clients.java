package io.weir.schema.internal.registry;

import java.util.HashMap;
import java.util.Map;

final class Clients {
    static final String PREFIX = "weir.schema.registry.";
    static final String INT = "\"int\"";

    private Clients() {}

    /** Settings for a client that does not retry unless told to. Each is {@code name=value}. */
    static RegistryConfig config(String url, String... settings) {
        Map<String, String> all = new HashMap<>(Map.of(PREFIX + "url", url, PREFIX + "max.retries", "0"));
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            all.put(PREFIX + parts[0], parts[1]);
        }
        return RegistryConfig.from(all, PREFIX);
    }

    static RegistryClient client(String url, String... settings) {
        return new RegistryClient(config(url, settings));
    }

    /** The text of schema 1. */
    static String fetch(RegistryClient client) {
        return client.fetch(new SchemaId.Serial(1), "t-value").text();
    }
}
