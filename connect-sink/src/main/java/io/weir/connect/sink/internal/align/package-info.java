/** Finds the slot that a table gives a Kafka record's key, for a producer. */
@NullMarked
package io.weir.connect.sink.internal.align;

import org.jspecify.annotations.NullMarked;
