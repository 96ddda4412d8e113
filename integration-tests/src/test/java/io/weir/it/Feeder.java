package io.weir.it;

import io.weir.demo.stack.Await;
import io.weir.demo.stack.Connector;
import io.weir.demo.stack.Topics;
import io.weir.demo.stack.Worker;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Sends traffic at a steady pace until it is closed, so that every fault meets rows on their way. */
final class Feeder implements AutoCloseable {
    private static final int BATCH_RECORDS = 100;
    private static final Duration PAUSE = Duration.ofMillis(200);

    private final Topics topics;
    private final Traffic traffic;
    private final CompletableFuture<Void> sending;
    private volatile boolean closed;

    Feeder(Topics topics, Traffic traffic) {
        this.topics = topics;
        this.traffic = traffic;
        sending = CompletableFuture.runAsync(
                () -> {
                    while (!closed) {
                        topics.send(traffic.next(BATCH_RECORDS));
                        Await.sleep(PAUSE);
                    }
                },
                body -> new Thread(body, "feeder").start());
    }

    /** Waits until a sink has committed more records than have been sent so far. */
    void awaitVisible(Worker witness, Connector sink) {
        long sent = traffic.count();
        witness.await("more than " + sent + " records are visible", () -> topics.committed(sink) > sent);
    }

    /** Returns once the broker holds all that the model does. */
    @Override
    public void close() {
        closed = true;
        sending.join();
    }
}
