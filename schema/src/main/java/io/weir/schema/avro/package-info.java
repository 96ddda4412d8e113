/** Offers Avro with a Schema Registry to any Kafka connector. */
@NullMarked
package io.weir.schema.avro;

import org.jspecify.annotations.NullMarked;
