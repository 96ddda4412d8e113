package io.weir.store.internal.write;

import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** What the writers of one session share. */
record Resources(MemoryPool pool, Executor executor, Consumer<Pipeline> onClose) {}
