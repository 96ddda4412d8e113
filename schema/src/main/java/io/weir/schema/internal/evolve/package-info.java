/** Finds the schema that a record needs. */
@NullMarked
package io.weir.schema.internal.evolve;

import org.jspecify.annotations.NullMarked;
