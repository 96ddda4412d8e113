/** Encodes table metadata: schemas, snapshots and manifests. */
@NullMarked
package io.weir.store.internal.meta;

import org.jspecify.annotations.NullMarked;
