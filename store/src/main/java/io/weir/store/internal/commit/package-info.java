/** Publishes edits as snapshots, with the offsets that they reach. */
@NullMarked
package io.weir.store.internal.commit;

import org.jspecify.annotations.NullMarked;
