/** Chooses each record's table. */
@NullMarked
package io.weir.connect.sink.internal.route;

import org.jspecify.annotations.NullMarked;
