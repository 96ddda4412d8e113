package io.weir.connect.sink.simulation;

import java.util.Map;
import java.util.TreeMap;

/** A table that the sink is to create, and the kind of records that it gets. */
record Design(String name, Kind kind, boolean isPartitioned, Map<String, String> options) {
    enum Kind {
        /** Plain events, which show every repeat. */
        APPEND,
        /** Plain events, whose keys recur in any partition. */
        FIRST_ROW,
        /** Change events, under the changelog producer of this name. */
        LOOKUP,
        INPUT,
        NONE;

        boolean takesChanges() {
            return this != APPEND && this != FIRST_ROW;
        }
    }

    /** Options are written {@code key=value}. */
    static Design of(String name, Kind kind, String... options) {
        Design design = new Design(name, kind, false, Map.of());
        return switch (kind) {
            case APPEND -> design.with(options);
            case FIRST_ROW ->
                design.with("merge-engine=first-row", "changelog-producer=lookup")
                        .with(options);
            case LOOKUP -> design.with("changelog-producer=lookup").with(options);
            case INPUT -> design.with("changelog-producer=input").with(options);
            case NONE -> design.with("changelog-producer=none").with(options);
        };
    }

    Design with(String... more) {
        Map<String, String> all = new TreeMap<>(options);
        for (String option : more) {
            all.put(option.split("=")[0], option.split("=")[1]);
        }
        return new Design(name, kind, isPartitioned, all);
    }

    Design partitioned() {
        return new Design(name, kind, true, options);
    }

    /** Only the last {@code count} snapshots stay. */
    Design retaining(int count) {
        return with("snapshot.num-retained.min=" + count, "snapshot.num-retained.max=" + count);
    }

    String folder() {
        return "default.db/" + name;
    }

    Map<String, String> settings() {
        String prefix = "weir.table.default." + name + ".";
        Map<String, String> settings = new TreeMap<>();
        options.forEach((key, value) -> settings.put(prefix + "options." + key, value));
        if (kind != Kind.APPEND) {
            settings.put(prefix + "primary-key", isPartitioned ? "part,id" : "id");
        }
        if (isPartitioned) {
            settings.put(prefix + "partition-by", "part");
        }
        return settings;
    }
}
