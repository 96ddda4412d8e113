/** Reads a Kafka record and tells what it means: which rows it adds and takes away. */
@NullMarked
package io.weir.schema.internal.event;

import org.jspecify.annotations.NullMarked;
