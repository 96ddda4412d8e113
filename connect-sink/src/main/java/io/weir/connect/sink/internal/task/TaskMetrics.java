package io.weir.connect.sink.internal.task;

import io.weir.connect.sink.internal.write.TableMeter;
import io.weir.connect.sink.internal.write.Tally;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.Gauge;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows a task's figures through JMX, and through the worker's own reporters if it takes those of plugins. */
final class TaskMetrics implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TaskMetrics.class);

    /** Connect starts a task anew without waiting long for the old one to stop, and the two have the same names. */
    private static final Map<Map<String, String>, TaskMetrics> SHOWN = new ConcurrentHashMap<>();

    private final Metrics jmx = new Metrics();
    private final Map<String, String> taskTags = new LinkedHashMap<>();
    private final Platform platform;
    private final @Nullable Connect connect;
    private boolean closed;

    /** A class of its own, since a worker before Connect 4.1 cannot load it. */
    private record Connect(PluginMetrics metrics, List<MetricName> added) {
        static @Nullable Connect of(SinkTaskContext context) {
            PluginMetrics metrics = context.pluginMetrics();
            return metrics == null ? null : new Connect(metrics, new ArrayList<>());
        }

        void add(String name, String description, Map<String, String> tags, Gauge<Long> gauge) {
            try {
                MetricName metric = metrics.metricName(name, description, new LinkedHashMap<>(tags));
                metrics.addMetric(metric, gauge);
                added.add(metric);
            } catch (IllegalArgumentException | IllegalStateException e) {
                LOG.warn("The worker does not take the metric {}. {}", name, e.getMessage());
            }
        }

        void removeAll() {
            try {
                added.forEach(metrics::removeMetric);
            } catch (IllegalStateException e) {
                LOG.debug("The worker has removed the metrics itself.", e);
            }
        }
    }

    TaskMetrics(String connector, String task, SinkTaskContext context, Platform platform) {
        this.platform = platform;
        taskTags.put("connector", connector);
        taskTags.put("task", task);
        JmxReporter reporter = new JmxReporter();
        reporter.contextChange(new KafkaMetricsContext("weir"));
        jmx.addReporter(reporter);
        connect = connectOrNull(context);
    }

    /** Takes over the names from an earlier instance of the task, if that is still stopping. */
    void addTask(Tally tally, LongSupplier missingOffsets) {
        TaskMetrics earlier = SHOWN.put(taskTags, this);
        if (earlier != null) {
            earlier.close();
        }
        addCount(tally, Tally.Count.REWINDS, "Times that the task read its uncommitted records again.");
        addCount(tally, Tally.Count.BAD_RECORDS, "Bad records, those that reached no table included.");
        add(
                "sink-task",
                "offsets-missing-total",
                "Offsets at which no record reached the task.",
                Map.of(),
                missingOffsets);
    }

    void addTable(String table, TableMeter meter) {
        for (TableMeter.Figure figure : TableMeter.Figure.values()) {
            LongSupplier value = () -> meter.read(figure, platform.nanoTime());
            add("sink-table", nameOf(figure), figure.description(), Map.of("table", table), value);
        }
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        jmx.close();
        if (connect != null) {
            connect.removeAll();
        }
        SHOWN.remove(taskTags, this);
    }

    private void addCount(Tally tally, Tally.Count count, String description) {
        add("sink-task", nameOf(count) + "-total", description, Map.of(), () -> tally.count(count));
    }

    private synchronized void add(
            String group, String name, String description, Map<String, String> tags, LongSupplier value) {
        if (closed) {
            return;
        }
        Gauge<Long> gauge = (config, now) -> value.getAsLong();
        Map<String, String> allTags = new LinkedHashMap<>(taskTags);
        allTags.putAll(tags);
        jmx.addMetric(new MetricName(name, group, description, allTags), gauge);
        if (connect != null) {
            connect.add(name, description, tags, gauge);
        }
    }

    private static String nameOf(Enum<?> figure) {
        return figure.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    private static @Nullable Connect connectOrNull(SinkTaskContext context) {
        try {
            return Connect.of(context);
        } catch (LinkageError olderWorker) {
            return null;
        }
    }
}
