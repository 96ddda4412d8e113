package io.weir.connect.source.internal.task;

import io.weir.connect.source.internal.lane.LaneReader;
import io.weir.store.api.At;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Table;
import io.weir.store.api.WeirException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How far one table's lanes in a task are behind. Measured when asked, so it is right for a paused task too. Thread-safe. */
final class Lag {
    private static final Logger LOG = LoggerFactory.getLogger(Lag.class);
    private static final Duration FRESH_FOR = Duration.ofSeconds(1);

    private final Table table;
    private final List<LaneReader> lanes;
    private final Clock clock;
    private Instant nextMeasure = Instant.MIN;
    private long snapshots;
    private Instant oldest = Instant.EPOCH;

    Lag(List<LaneReader> lanes, Clock clock) {
        this.table = lanes.get(0).table();
        this.lanes = lanes;
        this.clock = clock;
    }

    void register(PluginMetrics metrics) {
        add(metrics, "lag-snapshots", "Snapshots whose records are not all in Kafka.", this::snapshots);
        add(metrics, "lag-ms", "The age of the oldest such snapshot; 0 if there is none.", this::millis);
    }

    private void add(PluginMetrics metrics, String name, String description, LongSupplier value) {
        Gauge<Long> gauge = (config, now) -> value.getAsLong();
        try {
            metrics.addMetric(
                    metrics.metricName(name, description, new LinkedHashMap<>(Map.of("table", table.name()))), gauge);
        } catch (IllegalArgumentException | IllegalStateException e) {
            // Connect starts a task anew without waiting long for the old one, whose metrics have the same names.
            LOG.warn("The worker does not take the metric {} of {}. {}", name, table.name(), e.getMessage());
        }
    }

    private synchronized long snapshots() {
        measure();
        return snapshots;
    }

    private synchronized long millis() {
        return snapshots() == 0
                ? 0
                : Math.max(0, Duration.between(oldest, clock.instant()).toMillis());
    }

    private void measure() {
        if (clock.instant().isBefore(nextMeasure)) {
            return;
        }
        nextMeasure = clock.instant().plus(FRESH_FOR);
        long next = lanes.stream()
                .mapToLong(lane -> lane.delivered().nextSnapshotId())
                .min()
                .orElseThrow();
        try {
            long behind =
                    Math.max(0, table.snapshot(At.LATEST).map(Snapshot::id).orElse(0L) - next + 1);
            if (behind > 0) {
                long retained = Math.max(
                        next, table.snapshot(new At.Earliest()).orElseThrow().id());
                oldest = table.snapshot(new At.SnapshotId(retained))
                        .orElseThrow()
                        .time();
            }
            snapshots = behind;
        } catch (WeirException e) {
            LOG.debug("Cannot measure the lag of {}; keeping the last value.", table.name(), e);
        }
    }
}
