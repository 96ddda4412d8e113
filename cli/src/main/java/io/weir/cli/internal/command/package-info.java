/** Turns arguments into calls on the store, and failures into messages and exit statuses. */
@NullMarked
package io.weir.cli.internal.command;

import org.jspecify.annotations.NullMarked;
