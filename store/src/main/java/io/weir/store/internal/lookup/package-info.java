/** Finds rows by key, through indexes on local disk. */
@NullMarked
package io.weir.store.internal.lookup;

import org.jspecify.annotations.NullMarked;
