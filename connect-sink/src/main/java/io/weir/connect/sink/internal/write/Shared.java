package io.weir.connect.sink.internal.write;

import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import java.util.Set;

/**
 * What all tables of a pipeline have in common.
 *
 * @param held the names of the partitions that the task reads
 */
record Shared(SinkConfig config, Warehouse warehouse, WriteSession session, Set<String> held, Host host, Tally tally) {}
