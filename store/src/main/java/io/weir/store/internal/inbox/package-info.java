/** Passes rows between a table's writers, and decides who applies which slot. */
@NullMarked
package io.weir.store.internal.inbox;

import org.jspecify.annotations.NullMarked;
