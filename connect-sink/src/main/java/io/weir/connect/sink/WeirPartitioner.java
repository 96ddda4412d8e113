package io.weir.connect.sink;

import io.weir.connect.sink.internal.align.Aligner;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.config.ConfigData;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.provider.ConfigProvider;
import org.jspecify.annotations.Nullable;

/**
 * Sends all keys of a table's slot to one partition, so that the sink's tasks need not pass rows to each other. Its
 * settings are in {@code docs/partitioner.md}.
 *
 * <p>It is a {@link ConfigProvider} in name only. A Connect worker lets one plugin, such as Debezium, load a class of
 * another only if that class is a plugin itself, and partitioners are not among the kinds of plugin.
 */
public final class WeirPartitioner implements Partitioner, ConfigProvider {
    private @Nullable Aligner aligner;

    @Override
    public void configure(Map<String, ?> settings) {
        aligner = new Aligner(settings);
    }

    @Override
    public int partition(
            String topic,
            @Nullable Object key,
            byte @Nullable [] keyBytes,
            @Nullable Object value,
            byte @Nullable [] valueBytes,
            Cluster cluster) {
        int slot = Objects.requireNonNull(aligner, "Call configure first.").slot(topic, key, keyBytes, valueBytes);
        return slot % cluster.partitionsForTopic(topic).size();
    }

    @Override
    public ConfigData get(String path) {
        throw new ConfigException("WeirPartitioner provides no settings. Name it in partitioner.class instead.");
    }

    @Override
    public ConfigData get(String path, Set<String> keys) {
        return get(path);
    }

    @Override
    public void close() {}
}
