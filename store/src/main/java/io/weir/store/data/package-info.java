/** Holds columns: types, schemas and reusable batches of primitive arrays. */
@NullMarked
package io.weir.store.data;

import org.jspecify.annotations.NullMarked;
