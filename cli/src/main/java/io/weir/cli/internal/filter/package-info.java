/** Selects columns and rows by the names and conditions that a user types. */
@NullMarked
package io.weir.cli.internal.filter;

import org.jspecify.annotations.NullMarked;
