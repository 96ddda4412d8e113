/** Copies values from a tape into columns, exactly or not at all. */
@NullMarked
package io.weir.schema.internal.column;

import org.jspecify.annotations.NullMarked;
