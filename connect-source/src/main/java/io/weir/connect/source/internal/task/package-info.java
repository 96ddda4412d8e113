/** Finds the tables, and runs their lanes inside Connect's tasks. */
@NullMarked
package io.weir.connect.source.internal.task;

import org.jspecify.annotations.NullMarked;
