package io.weir.connect.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.connect.sink.internal.task.Worker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.internals.PluginMetricsImpl;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetricsTest extends SinkFixture {
    private static final String[] CLICKS = {
        "name=metered", "task.id=3", "errors.tolerance=all", "weir.primary-key=n", "weir.options.merge-engine=first-row"
    };
    private static final MBeanServer JMX = ManagementFactory.getPlatformMBeanServer();

    @BeforeEach
    void twoRowsADuplicateABadRecordAndATombstone() {
        kafka.send("t", "{\"n\":1}", "{\"n\":2}", "{\"n\":1}", "{\"n\":\"x\"}");
        kafka.send(T0, "1", null, Map.of());
    }

    @Test
    void anyWorkerShowsThemThroughJmxWhileTheTaskRuns() throws JMException {
        ObjectName table = new ObjectName("weir:type=sink-table,connector=metered,task=3,table=default.t");
        ObjectName task = new ObjectName("weir:type=sink-task,connector=metered,task=3");
        try (Worker worker = worker(CLICKS).start()) {
            worker.drain();
            assertThat(JMX.getAttribute(table, "rows-written-total")).isEqualTo(3L);
            assertThat(JMX.getAttribute(table, "rows-duplicate-total")).isEqualTo(1L);
            assertThat(JMX.getAttribute(table, "records-bad-total")).isEqualTo(1L);
            assertThat(JMX.getAttribute(table, "records-skipped-total")).isEqualTo(1L);
            assertThat(JMX.getAttribute(table, "commits-total")).isEqualTo(1L);
            assertThat(JMX.getAttribute(table, "sorted-runs")).isEqualTo(1L);
            assertThat((Long) JMX.getAttribute(table, "commit-age-ms")).isNotNegative();

            kafka.send("t", "{\"n\":1}", "{\"n\":3}");
            faults.when(request -> request.method().equals("create") && faults.injected() == 0);
            worker.drain();
            assertThat(JMX.getAttribute(task, "rewinds-total")).isEqualTo(1L);
            assertThat(JMX.getAttribute(table, "rows-written-total")).isEqualTo(5L);
        }
        assertThat(JMX.queryNames(new ObjectName("weir:connector=metered,*"), null))
                .isEmpty();
    }

    @Test
    void recordsThatRetentionTookBeforeTheSinkReadThemAreCounted() throws JMException {
        ObjectName task = new ObjectName("weir:type=sink-task,connector=metered,task=3");
        try (Worker worker = worker(CLICKS).start()) {
            worker.drain();
            assertThat(JMX.getAttribute(task, "offsets-missing-total")).isEqualTo(0L);
        }
        sendNumbers(T0, 5, 15);
        kafka.dropBefore(T0, 12);
        try (Worker worker = worker(CLICKS).start()) {
            worker.drain();
            assertThat(JMX.getAttribute(task, "offsets-missing-total")).isEqualTo(7L);
        }
    }

    @Test
    void aTaskTakesThemOverFromAPredecessorThatIsSlowToStop() throws JMException, IOException {
        try (Metrics metrics = new Metrics()) {
            PluginMetricsImpl old = new PluginMetricsImpl(metrics, Map.of());
            Worker slow = worker(CLICKS).pluginMetrics(old).start().drain();
            kafka.send("t", "{\"n\":3}");
            worker(CLICKS)
                    .pluginMetrics(new PluginMetricsImpl(metrics, Map.of()))
                    .start()
                    .drain();
            slow.kill();
            old.close();

            MetricName name = new MetricName("rows-written-total", "plugins", "", Map.of("table", "default.t"));
            ObjectName table = new ObjectName("weir:type=sink-table,connector=metered,task=3,table=default.t");
            assertThat(metrics.metric(name).metricValue()).isEqualTo(1L);
            assertThat(JMX.getAttribute(table, "rows-written-total")).isEqualTo(1L);
        }
    }

    @Test
    void aNewerWorkerGetsThemAsPluginMetrics() {
        try (Metrics metrics = new Metrics()) {
            worker(CLICKS)
                    .pluginMetrics(new PluginMetricsImpl(metrics, Map.of()))
                    .start()
                    .drain();
            MetricName name = new MetricName("rows-written-total", "plugins", "", Map.of("table", "default.t"));
            assertThat(metrics.metric(name).metricValue()).isEqualTo(3L);
        }
    }
}
