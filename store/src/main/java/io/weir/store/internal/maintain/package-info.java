/** Deletes what a table no longer retains. */
@NullMarked
package io.weir.store.internal.maintain;

import org.jspecify.annotations.NullMarked;
