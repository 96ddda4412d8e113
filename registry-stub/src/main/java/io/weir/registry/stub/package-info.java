/** Stands in for a Schema Registry in tests and the demo. */
@NullMarked
package io.weir.registry.stub;

import org.jspecify.annotations.NullMarked;
