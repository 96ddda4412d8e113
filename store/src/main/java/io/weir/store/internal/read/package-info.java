/** Turns snapshots into batches. */
@NullMarked
package io.weir.store.internal.read;

import org.jspecify.annotations.NullMarked;
