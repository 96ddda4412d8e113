package io.weir.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.demo.Clicks;
import io.weir.demo.stack.Await;
import io.weir.demo.stack.Folders;
import io.weir.demo.stack.Stack;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Exactly once, across {@code kill -9} and the loss of the local key indexes. */
@ExtendWith(SharedStack.class)
class KilledWorkerIT {
    private static final String TOPIC = "clicks";
    private static final int FIFTH_OF_THE_CLICKS = 40_000;

    private final Clicks clicks = new Clicks(TOPIC, 7);
    private final Stack stack;
    private final Path cache;

    KilledWorkerIT(Stack stack) {
        this.stack = stack;
        this.cache = stack.folder().resolve("clicks-cache");
    }

    @Test
    void eachClickIsStoredOnceWithItsFirstRow() {
        stack.topics().create(TOPIC, 4);
        Sink sink = Sink.shipped(stack, "clicks-sink.json")
                .with("errors.tolerance", "none")
                .with("consumer.override.session.timeout.ms", "10000")
                .with("weir.cache.dir", cache.toString())
                .deploy();
        sendAFifth();
        PaimonTable table = sink.awaitDrained().table(TOPIC);

        // First while rows are on their way to the table.
        sendAFifth();
        killAndRestart();
        sendAFifth();
        sink.awaitDrained();

        // Then on the heels of a commit, of which Kafka may not have heard yet.
        long snapshot = table.snapshot();
        sendAFifth();
        Await.until("the table has a new snapshot", () -> table.snapshot() > snapshot);
        killAndRestart();
        sendAFifth();
        sink.awaitDrained();

        assertThat(clicks.distinct()).hasSize(133_334);
        Values.assertSameRows("the table", clicks.distinct(), table.rows());
        List<Change> inserts =
                clicks.distinct().stream().map(row -> new Change("+I", row)).toList();
        Values.assertSameRows("the changelog", inserts, table.changelog());
    }

    private void sendAFifth() {
        stack.topics().send(clicks.next(FIFTH_OF_THE_CLICKS));
    }

    private void killAndRestart() {
        stack.worker().kill();
        assertThat(cache).isNotEmptyDirectory();
        Folders.delete(cache);
        stack.worker().start();
        stack.worker().awaitReady();
    }
}
