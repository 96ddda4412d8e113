/** Buffers rows and drives the stages. */
@NullMarked
package io.weir.store.internal.write;

import org.jspecify.annotations.NullMarked;
