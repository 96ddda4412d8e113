/** Runs real tasks and the real engine against models of time, storage, Kafka and Connect, so that a seed replays a run. */
package io.weir.connect.sink.simulation;
