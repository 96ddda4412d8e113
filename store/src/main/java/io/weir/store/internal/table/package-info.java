/** Implements the public contract from the parts below it. */
@NullMarked
package io.weir.store.internal.table;

import org.jspecify.annotations.NullMarked;
