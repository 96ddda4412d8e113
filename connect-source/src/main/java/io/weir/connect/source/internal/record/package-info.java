/** Turns table rows into Connect's keys and values. */
@NullMarked
package io.weir.connect.source.internal.record;

import org.jspecify.annotations.NullMarked;
