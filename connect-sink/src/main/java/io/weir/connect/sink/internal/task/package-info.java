/** Answers Connect's calls, and keeps its thread clear of storage. */
@NullMarked
package io.weir.connect.sink.internal.task;

import org.jspecify.annotations.NullMarked;
