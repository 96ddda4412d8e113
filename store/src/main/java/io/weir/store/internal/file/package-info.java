/** Describes and encodes single files. */
@NullMarked
package io.weir.store.internal.file;

import org.jspecify.annotations.NullMarked;
