/** Runs a real Kafka broker, Connect worker and PostgreSQL on loopback, for the demo and the integration tests. */
@NullMarked
package io.weir.demo.stack;

import org.jspecify.annotations.NullMarked;
