package io.weir.schema.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.weir.schema.internal.event.EventReader;
import io.weir.schema.internal.value.Limits;
import io.weir.store.data.Batch;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class AllocationTest {
    private static final String CLICK = """
            {"id":"c-%d","user":%<d,"ts":"2026-03-01T10:00:00.123Z","cost":0.25,"url":"https:\\/\\/example.com\\/é",\
            "tags":["a","b"],"device":{"mobile":true,"os":null}}""";

    @Test
    void clicksAllocateNothingOnceTheBatchHasGrown() {
        List<SinkRecord> clicks = IntStream.range(0, 10_000)
                .mapToObj(i -> new Wire("clicks", i, "key", CLICK.formatted(i), Map.of()).asBytes())
                .collect(Collectors.toCollection(ArrayList::new));
        TableRules rules = TableRules.DEFAULT
                .withPrimaryKey(List.of("ts_day", "id"))
                .withPartitionBy(PartitionField.parseAll("day(ts)"))
                .withColumns(Field.parseAll("ts TIMESTAMP(3)"))
                .withKafkaColumns(EnumSet.allOf(KafkaColumn.class));
        EventReader reader = new EventReader(Limits.DEFAULT, null);
        TableDecoder decoder = new TableDecoder(rules, Limits.DEFAULT, (notice, field) -> {});
        Schema schema =
                ((Decoded.NeedsSchema) decoder.decode(reader.read(clicks.get(0)), new Batch(List.of()))).schema();
        decoder.use(schema);
        Batch batch = new Batch(schema.fields());
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        long allocated = 0;
        for (int round = 0; round < 2; round++) {
            batch.clear();
            long before = threads.getCurrentThreadAllocatedBytes();
            for (SinkRecord click : clicks) {
                decoder.decode(reader.read(click), batch);
            }
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
        }

        assertThat(batch.size()).isEqualTo(clicks.size());
        assertThat(allocated).as("bytes for all clicks").isLessThan(clicks.size());
    }
}
