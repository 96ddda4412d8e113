package io.weir.connect.sink.internal.write;

import io.weir.store.api.WeirException;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;

/** What a {@link Pipeline} needs from the task around it. Any method may throw, to end the pipeline. */
public interface Host {
    /** The partitions that the task reads. */
    Set<TopicPartition> assignment();

    /** Like {@link System#nanoTime}. */
    long nanoTime();

    /** Notes the generation of a table's offsets, and fails if they were reset while the task was running. */
    void checkGeneration(String table, long generation);

    /** Hands over a bad record that is tolerated. */
    void report(SinkRecord record, DataException error);

    /** Returns once every report is acknowledged and the task still wants this pipeline's rows. */
    void beforeCommit();

    /** Says that every table has committed. */
    void published(Round round);

    /** Waits before a commit of unknown outcome is repeated. */
    void awaitStorage(WeirException cause);

    /** Waits before a schema is asked for again. */
    void awaitRegistry(RuntimeException cause);
}
