package io.weir.connect.sink.internal.write;

import io.weir.connect.sink.internal.config.SinkConfig;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;

/** What all tables of a pipeline have in common. */
record Shared(SinkConfig config, Warehouse warehouse, WriteSession session, Host host, Tally tally) {}
