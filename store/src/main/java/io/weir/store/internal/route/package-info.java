/** Chooses each row's partition and bucket. */
@NullMarked
package io.weir.store.internal.route;

import org.jspecify.annotations.NullMarked;
