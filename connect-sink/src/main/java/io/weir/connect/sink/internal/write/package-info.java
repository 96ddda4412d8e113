/** Turns records into commits, on one thread that knows nothing of Connect's calls. */
@NullMarked
package io.weir.connect.sink.internal.write;

import org.jspecify.annotations.NullMarked;
