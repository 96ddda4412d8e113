/** Talks to a Schema Registry through Confluent's REST API. Knows nothing of Avro's encoding. */
@NullMarked
package io.weir.schema.internal.registry;

import org.jspecify.annotations.NullMarked;
