/** Turns sorted runs into edits. */
@NullMarked
package io.weir.store.internal.lsm;

import org.jspecify.annotations.NullMarked;
