/** Turns events into the rows of one table. */
@NullMarked
package io.weir.schema.internal.table;

import org.jspecify.annotations.NullMarked;
