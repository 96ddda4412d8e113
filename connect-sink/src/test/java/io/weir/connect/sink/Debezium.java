package io.weir.connect.sink;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Sends the schemaless change events of a table with the key {@code id} and PostgreSQL's default replica identity. */
record Debezium(Kafka kafka, TopicPartition partition) {
    static final String UNCHANGED = "\"__debezium_unavailable_value\"";

    /** @param columns those beside the key, as JSON members */
    void insert(long id, String columns) {
        send(id, "c", null, row(id, columns), Map.of());
    }

    void update(long id, String columns) {
        send(id, "u", null, row(id, columns), Map.of());
    }

    void delete(long id) {
        delete(id, Map.of());
    }

    /** The first half of a change of key. */
    void leave(long id, long newId) {
        delete(id, Map.of("__debezium.newkey", key(newId)));
    }

    /** The second half. */
    void arrive(long oldId, long id, String columns) {
        send(id, "c", null, row(id, columns), Map.of("__debezium.oldkey", key(oldId)));
    }

    void truncate() {
        kafka.send(partition, null, envelope("t", null, null), Map.of());
    }

    static String envelope(String op, String before, String after) {
        return "{\"before\":" + before + ",\"after\":" + after
                + ",\"source\":{\"connector\":\"postgresql\",\"db\":\"shop\",\"table\":\"t\"},\"op\":\"" + op
                + "\",\"ts_ms\":1}";
    }

    private void delete(long id, Map<String, String> headers) {
        send(id, "d", key(id), null, headers);
        kafka.send(partition, key(id), null, headers);
    }

    private void send(long id, String op, String before, String after, Map<String, String> headers) {
        kafka.send(partition, key(id), envelope(op, before, after), headers);
    }

    private static String key(long id) {
        return "{\"id\":" + id + "}";
    }

    private static String row(long id, String columns) {
        return "{\"id\":" + id + "," + columns + "}";
    }
}
