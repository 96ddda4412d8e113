package io.weir.benchmarks;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** What is measured. A scale shrinks every commit and the preload, and keeps the number of commits. */
enum Workload {
    CLICKS_HOT(Shape.CLICK, 25, 250_431, 425735210784412917L),
    CLICKS_COLD(Shape.CLICK, 10, 5_799_796, -8587030237029458194L),
    CDC_INPUT(Shape.ORDER, 10, 4_200_855, 7141487421375508296L),
    CDC_LOOKUP(Shape.ORDER, 10, 4_200_855, 7141487421375508296L),
    APPEND(Shape.CLICK, 25, 5_000_000, 8500050119505006660L),
    /** Reads the table that the peer's run of {@link #CDC_LOOKUP} leaves. */
    SCAN_MOR(Shape.ORDER, 10, 4_200_855, 7141487421375508296L);

    private static final int EVENTS_PER_COMMIT = 200_000;
    private static final int PRELOADED_ROWS = 4_000_000;

    private final Shape shape;
    private final int commits;
    private final long rows;
    private final long checksum;

    Workload(Shape shape, int commits, long rows, long checksum) {
        this.shape = shape;
        this.commits = commits;
        this.rows = rows;
        this.checksum = checksum;
    }

    static int eventsPerCommit(double scale) {
        return (int) Math.round(EVENTS_PER_COMMIT * scale);
    }

    static int preloadedRows(double scale) {
        return (int) Math.round(PRELOADED_ROWS * scale);
    }

    Shape shape() {
        return shape;
    }

    int commits() {
        return commits;
    }

    /** The final table at scale 1. */
    Digest fullSizeDigest() {
        return new Digest(rows, checksum);
    }

    boolean isPreloaded() {
        return this != CLICKS_HOT && this != APPEND;
    }

    boolean isKeyed() {
        return this != APPEND;
    }

    boolean needsLookup() {
        return "lookup".equals(options().get("changelog-producer"));
    }

    /** The table options that both engines get. */
    Map<String, String> options() {
        Map<String, String> options = new HashMap<>(
                switch (this) {
                    case CLICKS_HOT, CLICKS_COLD -> Map.of("merge-engine", "first-row", "changelog-producer", "lookup");
                    case CDC_INPUT -> Map.of("changelog-producer", "input");
                    case CDC_LOOKUP, SCAN_MOR -> Map.of("changelog-producer", "lookup");
                    // More files than the run makes, so that nothing is compacted.
                    case APPEND -> Map.of("compaction.min.file-num", "1000");
                });
        if (isKeyed()) {
            options.put("bucket", "4");
        }
        return options;
    }

    Events events(double scale) {
        return switch (this) {
            case CLICKS_HOT -> Events.hotClicks();
            case CLICKS_COLD -> Events.coldClicks(preloadedRows(scale));
            case CDC_INPUT -> Events.orderChanges(preloadedRows(scale), true);
            case CDC_LOOKUP, SCAN_MOR -> Events.orderChanges(preloadedRows(scale), false);
            case APPEND -> Events.unique(shape);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
