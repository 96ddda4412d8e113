/** Reads one lane of a table, and remembers how far. */
@NullMarked
package io.weir.connect.source.internal.lane;

import org.jspecify.annotations.NullMarked;
