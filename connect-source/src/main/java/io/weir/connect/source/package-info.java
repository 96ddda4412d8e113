/** Sends the changes of Weir and Paimon tables to Kafka, as a Kafka Connect plugin. */
@NullMarked
package io.weir.connect.source;

import org.jspecify.annotations.NullMarked;
