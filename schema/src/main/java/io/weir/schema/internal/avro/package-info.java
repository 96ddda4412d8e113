/** Reads and writes Avro in Confluent's wire format, by plans that are compiled once for each schema. */
@NullMarked
package io.weir.schema.internal.avro;

import org.jspecify.annotations.NullMarked;
