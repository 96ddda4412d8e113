package io.weir.connect.source.internal.lane;

import io.weir.store.api.Lane;
import java.util.HashMap;
import java.util.Map;

/** A lane of a named table: what Connect calls a source partition. */
public record TableLane(String table, Lane lane) {
    static final String TABLE = "table";
    static final String LANE = "lane";

    /** Reads what {@link #toString} wrote. */
    public static TableLane parse(String text) {
        String[] parts = text.split("[:/]", -1);
        return new TableLane(parts[0], new Lane(Integer.parseInt(parts[1]), Integer.parseInt(parts[2])));
    }

    /**
     * Connect finds an offset by this map's JSON, so the order of its keys matters. It must be the same in every JVM,
     * and that of the hash map into which Connect parses it for a reset.
     */
    public Map<String, Object> partition() {
        return partition(table, lane.index());
    }

    static Map<String, Object> partition(String table, long lane) {
        Map<String, Object> partition = new HashMap<>();
        partition.put(TABLE, table);
        partition.put(LANE, lane);
        return partition;
    }

    @Override
    public String toString() {
        return table + ":" + lane.index() + "/" + lane.count();
    }
}
