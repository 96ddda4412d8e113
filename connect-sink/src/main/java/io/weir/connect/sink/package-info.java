/** Writes Kafka topics to Weir tables, as a Kafka Connect plugin. */
@NullMarked
package io.weir.connect.sink;

import org.jspecify.annotations.NullMarked;
