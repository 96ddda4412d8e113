package io.weir.streams;

import static java.util.Objects.requireNonNull;

import io.weir.streams.internal.dedup.BucketPartitioner;
import io.weir.streams.internal.dedup.DedupProcessor;
import io.weir.streams.internal.dedup.DedupStoreBuilder;
import io.weir.streams.internal.dedup.TableDesign;
import io.weir.streams.internal.dedup.Tuning;
import io.weir.streams.internal.dedup.Window;
import io.weir.streams.internal.support.Refresher;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.errors.StreamsException;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorSupplier;
import org.apache.kafka.streams.state.StoreBuilder;

/**
 * Forwards the first record of each key at once, drops the others, and keeps the winners in a table. Pass it to {@code
 * processValues}. Each method returns a changed copy.
 *
 * <p>The key is the table's primary key less its time partition. Records with equal keys must be in one partition of the
 * input; {@link #byBucket} sees to that.
 */
public final class FirstRow<K, V> implements FixedKeyProcessorSupplier<K, V, V> {
    private static final long LEAST_CACHE_BYTES = 1 << 20;

    private final TableDesign<V> design;
    private final Tuning tuning;
    private final Fallback<K, V> onLate;
    private final Fallback<K, V> onInvalid;
    private final DedupStoreBuilder<V> store;

    private FirstRow(TableDesign<V> design, Tuning tuning, Fallback<K, V> onLate, Fallback<K, V> onInvalid) {
        this.design = design;
        this.tuning = tuning;
        this.onLate = onLate;
        this.onInvalid = onInvalid;
        this.store = new DedupStoreBuilder<>(design, tuning);
    }

    /** Deduplicates in a first-row table, for ever unless a {@link #window} is given. */
    public static <K, V> FirstRow<K, V> in(WeirTable table, RowMapper<V> mapper) {
        TableDesign<V> design =
                new TableDesign<>(table.address(), mapper.mapping(), Window.FOREVER, List.of(), null, null);
        return new FirstRow<>(design, Tuning.DEFAULT, Fallback.fail(), Fallback.fail());
    }

    /** Names the state store, and so its changelog topic. It is {@code weir-first-row} by default, and must not change. */
    public FirstRow<K, V> named(String name) {
        return with(tuning.withName(name));
    }

    public FirstRow<K, V> window(DedupWindow window) {
        return with(design.withWindow(window.window()));
    }

    /** Creates the table if there is none, with these fields of the value as its key. */
    public FirstRow<K, V> createIfAbsent(String... keyColumns) {
        if (keyColumns.length == 0) {
            throw new IllegalArgumentException("Name at least one key column.");
        }
        design.values().select(List.of(keyColumns));
        return with(design.withKey(List.of(keyColumns)));
    }

    /** Takes event time from this field of the value, a timestamp or epoch milliseconds, and not from the record. */
    public FirstRow<K, V> timeField(String column) {
        return with(design.withTimeField(design.values().field(column).name()));
    }

    /** How often winners are moved into the table: 10 seconds by default. */
    public FirstRow<K, V> snapshotInterval(Duration interval) {
        return with(tuning.withInterval(Refresher.checkInterval(interval)));
    }

    /** The heap, in each instance, for rows on their way into the table: 8 MiB by default. More goes to disk. */
    public FirstRow<K, V> cacheBytes(long bytes) {
        if (bytes < LEAST_CACHE_BYTES) {
            throw new IllegalArgumentException("cacheBytes must be at least 1 MiB, not %s bytes.".formatted(bytes));
        }
        return with(tuning.withCacheBytes(bytes));
    }

    /** Also counts the rows of another table with the same key as winners, as they are at the first start. A tag pins them. */
    public FirstRow<K, V> seedFrom(WeirTable other) {
        return with(design.withSeed(other.address()));
    }

    /** For a record whose window reaches a partition that may have expired. It fails by default. */
    public FirstRow<K, V> onLate(Fallback<K, V> fallback) {
        return new FirstRow<>(design, tuning, requireNonNull(fallback), onInvalid);
    }

    /** For a value that is null, lacks its key or does not fit the table. It fails by default. */
    public FirstRow<K, V> onInvalid(Fallback<K, V> fallback) {
        return new FirstRow<>(design, tuning, onLate, requireNonNull(fallback));
    }

    /**
     * For {@code TopologyTestDriver}, which has no broker. The table gets its rows when the driver's wall clock passes the
     * snapshot interval, and when the driver closes.
     */
    public FirstRow<K, V> forTestDriver() {
        return with(tuning.withTestDriver());
    }

    /**
     * For {@code repartition}: sends each record to the task that owns its key. Call it last. Streams drops a record whose
     * Kafka key is null at any repartition, so give such records one with {@code selectKey} first.
     */
    public Repartitioned<K, V> byBucket(Serde<K> keySerde, Serde<V> valueSerde, int partitions) {
        if (partitions < 1) {
            throw new IllegalArgumentException("There must be a partition, not %s.".formatted(partitions));
        }
        return Repartitioned.with(keySerde, valueSerde)
                .withName(tuning.name() + "-by-bucket")
                .withNumberOfPartitions(partitions)
                .withStreamPartitioner(new BucketPartitioner<>(design));
    }

    @Override
    public FixedKeyProcessor<K, V, V> get() {
        return new DedupProcessor<>(tuning, forwards(onLate, "onLate"), forwards(onInvalid, "onInvalid"));
    }

    @Override
    public Set<StoreBuilder<?>> stores() {
        return Set.of(store);
    }

    private FirstRow<K, V> with(TableDesign<V> changed) {
        return new FirstRow<>(changed, tuning, onLate, onInvalid);
    }

    private FirstRow<K, V> with(Tuning changed) {
        return new FirstRow<>(design, changed, onLate, onInvalid);
    }

    private DedupProcessor.Undecided<K, V> forwards(Fallback<K, V> fallback, String option) {
        return (record, reason) -> switch (fallback.decide(record, reason)) {
            case FORWARD -> true;
            case DROP -> false;
            case FAIL ->
                throw new StreamsException(
                        "Cannot deduplicate a record in %s. %s Use %s to drop or forward such records."
                                .formatted(design.address(), reason, option));
        };
    }
}
