/** Puts Connect's data on a tape. */
@NullMarked
package io.weir.schema.internal.connect;

import org.jspecify.annotations.NullMarked;
