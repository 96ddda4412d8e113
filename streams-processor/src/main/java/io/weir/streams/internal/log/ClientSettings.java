package io.weir.streams.internal.log;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** The application's own settings, for the clients that read and trim its log. */
record ClientSettings(Map<String, Object> streams) {
    private static final int FETCH_BYTES = 512 << 10;
    private static final int POLL_RECORDS = 1024;

    /** The archiver asks only for records that exist. A fetch that waited for more would hold up the next partition's. */
    private static final int FETCH_WAIT_MILLIS = 10;

    String applicationId() {
        return String.valueOf(streams.get(StreamsConfig.APPLICATION_ID_CONFIG));
    }

    Map<String, Object> admin(String store) {
        return settings(AdminClientConfig.configNames(), store + "-admin", StreamsConfig.ADMIN_CLIENT_PREFIX);
    }

    Map<String, Object> consumer(String store) {
        Map<String, Object> settings = settings(
                ConsumerConfig.configNames(),
                store + "-archiver",
                StreamsConfig.CONSUMER_PREFIX,
                StreamsConfig.RESTORE_CONSUMER_PREFIX);
        settings.keySet().removeIf(key -> key.startsWith("group."));
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, POLL_RECORDS);
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, FETCH_WAIT_MILLIS);
        settings.putIfAbsent(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, FETCH_BYTES);
        return settings;
    }

    /** Like Streams, it passes on the settings that it does not know, for the sake of plugins such as login handlers. */
    private Map<String, Object> settings(Set<String> known, String client, String... prefixes) {
        Set<String> streamsOwn = StreamsConfig.configDef().names();
        Map<String, Object> settings = new HashMap<>();
        streams.forEach((key, value) -> {
            if (value != null && (known.contains(key) || !streamsOwn.contains(key))) {
                settings.put(key, value);
            }
        });
        for (String prefix : prefixes) {
            streams.forEach((key, value) -> {
                if (value != null && key.startsWith(prefix)) {
                    settings.put(key.substring(prefix.length()), value);
                }
            });
        }
        settings.put(ConsumerConfig.CLIENT_ID_CONFIG, applicationId() + "-" + client + "-" + UUID.randomUUID());
        return settings;
    }
}
