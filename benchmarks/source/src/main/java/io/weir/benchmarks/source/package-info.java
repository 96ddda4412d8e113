/** Measures the source connector in a real worker, against a real broker. */
@NullMarked
package io.weir.benchmarks.source;

import org.jspecify.annotations.NullMarked;
