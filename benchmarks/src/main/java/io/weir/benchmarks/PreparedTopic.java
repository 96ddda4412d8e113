package io.weir.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.connect.sink.WeirPartitioner;
import io.weir.store.data.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;

/** A workload's events as JSON, off the heap, in one partition for each slot. Any thread may read it. */
final class PreparedTopic {
    static final String NAME = "events";

    private static final int CHUNK_BYTES = 4 << 20;

    private final List<Log> logs =
            IntStream.range(0, SinkWorkload.SLOTS).mapToObj(any -> new Log()).toList();
    private final Digest expected;

    /** One partition. A place is a chunk's number and a position in it, where a length and a value stand. */
    private static final class Log {
        final List<ByteBuffer> chunks = new ArrayList<>();
        final int[] ends = new int[SinkWorkload.COMMITS];
        long[] places = new long[1024];
        int size;

        void add(byte[] value) {
            if (chunks.isEmpty() || chunks.get(chunks.size() - 1).remaining() < Integer.BYTES + value.length) {
                chunks.add(ByteBuffer.allocateDirect(CHUNK_BYTES));
            }
            if (size == places.length) {
                places = Arrays.copyOf(places, 2 * size);
            }
            ByteBuffer chunk = chunks.get(chunks.size() - 1);
            places[size++] = (long) (chunks.size() - 1) * CHUNK_BYTES + chunk.position();
            chunk.putInt(value.length).put(value);
        }

        byte[] get(int offset) {
            ByteBuffer chunk = chunks.get((int) (places[offset] / CHUNK_BYTES));
            int position = (int) (places[offset] % CHUNK_BYTES);
            byte[] value = new byte[chunk.getInt(position)];
            chunk.get(position + Integer.BYTES, value);
            return value;
        }
    }

    PreparedTopic(SinkWorkload workload, boolean aligned, double scale) {
        ToIntFunction<Object> partitioner = aligned
                ? weirPartitioner(workload.shape())
                : key -> SplitMix.pick(key.hashCode(), 0, SinkWorkload.SLOTS);
        Map<Object, Long> model = new HashMap<>();
        Events events = workload.events(scale);
        for (int commit = 0; commit < SinkWorkload.COMMITS; commit++) {
            events.next(Workload.eventsPerCommit(scale), batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    List<?> values = batch.row(row);
                    Object key = Objects.requireNonNull(values.get(0));
                    boolean deletes = batch.kind(row).retracts();
                    logs.get(partitioner.applyAsInt(key)).add(json(batch, values, deletes));
                    if (deletes) {
                        model.remove(key);
                    } else if (!workload.keepsFirstRow() || !model.containsKey(key)) {
                        model.put(key, checksum(values));
                    }
                }
            });
            for (Log log : logs) {
                log.ends[commit] = log.size;
            }
        }
        expected = new Digest(model.size(), model.values().stream().reduce(0L, Long::sum));
    }

    /** What the table must hold in the end. */
    Digest expected() {
        return expected;
    }

    /** The offset after the last record of this commit. */
    long end(TopicPartition partition, int commit) {
        return logs.get(partition.partition()).ends[commit];
    }

    /** The record as {@code ByteArrayConverter} delivers it. */
    SinkRecord record(TopicPartition partition, long offset) {
        return new SinkRecord(
                NAME,
                partition.partition(),
                Schema.OPTIONAL_BYTES_SCHEMA,
                null,
                Schema.OPTIONAL_BYTES_SCHEMA,
                logs.get(partition.partition()).get((int) offset),
                offset,
                offset,
                TimestampType.CREATE_TIME);
    }

    /** No value of a shape needs escaping. */
    private static byte[] json(Batch batch, List<?> values, boolean deletes) {
        StringBuilder json = new StringBuilder(deletes ? "{\"__deleted\":\"true\"," : "{");
        for (int i = 0; i < values.size(); i++) {
            String quote = values.get(i) instanceof String ? "\"" : "";
            json.append('"').append(batch.fields().get(i).name()).append("\":");
            json.append(quote).append(values.get(i)).append(quote).append(i + 1 < values.size() ? ',' : '}');
        }
        return json.toString().getBytes(UTF_8);
    }

    private static long checksum(List<?> values) {
        long sum = 0;
        for (Object value : values) {
            sum += value instanceof Number number
                    ? number.longValue()
                    : String.valueOf(value).length();
        }
        return sum;
    }

    private static ToIntFunction<Object> weirPartitioner(Shape shape) {
        WeirPartitioner partitioner = new WeirPartitioner();
        partitioner.configure(Map.of(
                "weir.slots",
                SinkWorkload.SLOTS,
                "weir.key-columns",
                shape.fields().get(0)));
        List<PartitionInfo> partitions = IntStream.range(0, SinkWorkload.SLOTS)
                .mapToObj(partition -> new PartitionInfo(NAME, partition, null, null, null))
                .toList();
        Cluster cluster = new Cluster("benchmark", List.of(), partitions, Set.of(), Set.of());
        return key -> partitioner.partition(NAME, key, null, null, null, cluster);
    }
}
