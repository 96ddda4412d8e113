/** Prints rows as an aligned table, JSON Lines or CSV. */
@NullMarked
package io.weir.cli.internal.print;

import org.jspecify.annotations.NullMarked;
