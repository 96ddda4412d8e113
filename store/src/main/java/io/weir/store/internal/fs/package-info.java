/** Moves bytes to and from a warehouse. */
@NullMarked
package io.weir.store.internal.fs;

import org.jspecify.annotations.NullMarked;
