/** Reads files of JSON Lines into a table writer. */
@NullMarked
package io.weir.cli.internal.load;

import org.jspecify.annotations.NullMarked;
