/** Encodes keys: Paimon's binary rows and hashes, and Weir's own sortable form. */
@NullMarked
package io.weir.store.internal.key;

import org.jspecify.annotations.NullMarked;
