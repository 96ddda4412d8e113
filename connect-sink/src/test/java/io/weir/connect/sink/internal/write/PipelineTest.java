package io.weir.connect.sink.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.store.Weir;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drives a pipeline with no task and no second thread, on a clock of its own. */
class PipelineTest implements Host {
    private static final TopicPartition PARTITION = new TopicPartition("t", 0);

    private Duration now = Duration.ZERO;
    private Map<TopicPartition, Long> published = Map.of();

    @Test
    void filteredRecordsMoveAnIdleTablesOffsetOnceAMinute(@TempDir Path folder) {
        SinkConfig config = SinkConfig.parse(Map.of("name", "sink", "weir.warehouse", folder.toString()));
        try (Warehouse warehouse = Weir.open(config.warehouse());
                Pipeline pipeline = new Pipeline(config, warehouse, null, this, new Tally())) {
            pipeline.write(List.of(new SinkRecord("t", 0, null, null, null, Map.of("n", 1L), 0)));
            pipeline.advance(Map.of(PARTITION, 10L));
            pipeline.commit();
            assertThat(storedOffset(warehouse)).isEqualTo(10);

            pipeline.advance(Map.of(PARTITION, 20L));
            now = now.plusSeconds(59);
            pipeline.commit();
            assertThat(published).containsEntry(PARTITION, 20L);
            assertThat(storedOffset(warehouse)).isEqualTo(10);

            now = now.plusSeconds(1);
            pipeline.commit();
            assertThat(storedOffset(warehouse)).isEqualTo(20);
        }
    }

    private static long storedOffset(Warehouse warehouse) {
        return warehouse.table("t").progress("sink").offsets().get("t-0").next();
    }

    @Override
    public Set<TopicPartition> assignment() {
        return Set.of(PARTITION);
    }

    @Override
    public long nanoTime() {
        return now.toNanos();
    }

    @Override
    public void checkGeneration(String table, long generation) {}

    @Override
    public void report(SinkRecord record, DataException error) {
        throw error;
    }

    @Override
    public void beforeCommit() {}

    @Override
    public void published(Round round) {
        published = round.visible();
    }

    @Override
    public void awaitStorage(WeirException cause) {
        throw cause;
    }

    @Override
    public void awaitRegistry(RuntimeException cause) {
        throw cause;
    }
}
