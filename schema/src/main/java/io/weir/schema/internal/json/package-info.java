/** Puts JSON bytes on a tape. */
@NullMarked
package io.weir.schema.internal.json;

import org.jspecify.annotations.NullMarked;
