/** Opens warehouses. The rest of the public API is in {@code api} and {@code data}. */
@NullMarked
package io.weir.store;

import org.jspecify.annotations.NullMarked;
