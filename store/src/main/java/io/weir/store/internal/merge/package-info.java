/** Orders and folds rows, without I/O. */
@NullMarked
package io.weir.store.internal.merge;

import org.jspecify.annotations.NullMarked;
