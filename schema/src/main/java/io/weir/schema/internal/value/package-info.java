/** Holds a record's values and their source types, in one form for all formats. */
@NullMarked
package io.weir.schema.internal.value;

import org.jspecify.annotations.NullMarked;
