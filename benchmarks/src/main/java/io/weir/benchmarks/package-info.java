/** Measures the store against Paimon, on the same input and in JVMs with the same flags. */
@NullMarked
package io.weir.benchmarks;

import org.jspecify.annotations.NullMarked;
