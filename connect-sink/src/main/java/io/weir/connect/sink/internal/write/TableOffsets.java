package io.weir.connect.sink.internal.write;

import io.weir.connect.sink.internal.route.PartitionNames;
import io.weir.store.api.Offset;
import io.weir.store.api.Progress;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The offsets that one table holds, and those that its uncommitted rows reach. */
final class TableOffsets {
    private static final Logger LOG = LoggerFactory.getLogger(TableOffsets.class);

    private final String table;
    private final Map<String, Feed> feeds = new HashMap<>();
    private Progress committed;
    private boolean moved;

    private static final class Feed {
        long next = Source.NONE;
        long timestamp = Source.NONE;
        long nextAtOpening = Source.NONE;
        boolean skipLogged;
    }

    TableOffsets(String table, Progress committed) {
        this.table = table;
        this.committed = committed;
        committed.offsets().forEach((name, offset) -> {
            Feed feed = new Feed();
            feed.next = offset.next();
            feed.nextAtOpening = offset.next();
            feed.timestamp = offset.timestamp();
            feeds.put(name, feed);
        });
    }

    /**
     * Whether the table has this record already.
     *
     * @throws ConnectException if the table has its offset, but cannot have seen a record as new as this
     */
    boolean holds(SinkRecord record, Source source) {
        Feed feed = feeds.get(source.name());
        long offset = record.originalKafkaOffset();
        if (feed == null || offset >= feed.next) {
            return false;
        }
        Long timestamp = record.timestamp();
        if (timestamp != null && feed.timestamp != Source.NONE && timestamp > feed.timestamp) {
            throw new ConnectException(Origins.recreated(source.partition(), offset, "table " + table, feed.next));
        }
        if (!feed.skipLogged) {
            feed.skipLogged = true;
            LOG.info(
                    "Skipping offsets {} to {} of {}, which table {} holds.",
                    offset,
                    feed.next - 1,
                    source.name(),
                    table);
        }
        return true;
    }

    /** Whether the record comes straight after those that the table held when it was opened. */
    boolean resumesAt(SinkRecord record, Source source) {
        Feed feed = feeds.get(source.name());
        return feed != null && feed.nextAtOpening == record.originalKafkaOffset();
    }

    /** Notes that every record of the source below {@code next} that belongs in this table has been written. */
    void reach(Source source, long next) {
        Feed feed = feeds.computeIfAbsent(source.name(), unused -> new Feed());
        if (next > feed.next) {
            feed.next = next;
            feed.timestamp = Math.max(feed.timestamp, source.latestTimestamp());
            moved = true;
        }
    }

    /** Like {@link #reach}, unless the source has never given the table a row. */
    void follow(Source source, long next) {
        if (feeds.containsKey(source.name())) {
            reach(source, next);
        }
    }

    boolean isFedByAny(Set<String> partitions) {
        return !Collections.disjoint(feeds.keySet(), partitions);
    }

    Set<TopicPartition> partitions() {
        Set<TopicPartition> partitions = new HashSet<>();
        feeds.keySet().forEach(name -> partitions.add(PartitionNames.parse(name)));
        return partitions;
    }

    /** What the next commit has to carry. */
    Map<String, Offset> uncommitted() {
        Map<String, Offset> reached = new TreeMap<>();
        feeds.forEach((name, feed) -> {
            Offset stored = committed.offsets().get(name);
            if (stored == null || feed.next > stored.next()) {
                reached.put(name, new Offset(feed.next, feed.timestamp));
            }
        });
        return reached;
    }

    boolean hasMoved() {
        return moved;
    }

    /** What was read from the table or written to it since. A fresh read might hide another writer's commit. */
    Progress committed() {
        return committed;
    }

    void committed(Map<String, Offset> reached) {
        Map<String, Offset> all = new HashMap<>(committed.offsets());
        all.putAll(reached);
        committed = new Progress(committed.source(), committed.generation(), all);
        moved = !uncommitted().isEmpty();
    }
}
