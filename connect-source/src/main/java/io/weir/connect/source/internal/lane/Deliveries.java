package io.weir.connect.source.internal.lane;

import io.weir.store.api.Position;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.atomic.AtomicLong;

/** Tells up to which snapshot all records of a lane have reached Kafka, in whatever order they do. Thread-safe. */
final class Deliveries {
    private final Deque<Sealed> waiting = new ArrayDeque<>();
    private Position delivered;

    private record Sealed(AtomicLong inFlight, Position end) {}

    Deliveries(Position start) {
        delivered = start;
    }

    /** Notes that a snapshot has been read to its end. {@code inFlight} falls to 0 as its records arrive. */
    synchronized void seal(AtomicLong inFlight, Position end) {
        waiting.addLast(new Sealed(inFlight, end));
        dropArrived();
    }

    synchronized Position delivered() {
        dropArrived();
        return delivered;
    }

    private void dropArrived() {
        while (!waiting.isEmpty() && waiting.getFirst().inFlight().get() == 0) {
            delivered = waiting.removeFirst().end();
        }
    }
}
