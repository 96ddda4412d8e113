/** States the store's contract. Users implement only {@link io.weir.store.api.Storage}; the other interfaces may gain methods. */
@NullMarked
package io.weir.store.api;

import org.jspecify.annotations.NullMarked;
