package io.weir.it;

import io.weir.demo.stack.Connector;
import io.weir.demo.stack.Project;
import io.weir.demo.stack.Stack;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A Weir sink with a name and a warehouse that no other has, so that tests can share a worker. */
record Sink(Stack stack, Connector connector) {
    private static final AtomicInteger COUNT = new AtomicInteger();

    /** A sink with nothing set but its topics and its warehouse. */
    static Sink of(Stack stack, String topicsRegex) {
        return named(
                stack,
                Map.of("connector.class", "io.weir.connect.sink.WeirSinkConnector", "topics.regex", topicsRegex));
    }

    /** One of the sinks in {@code connect-configs}. */
    static Sink shipped(Stack stack, String file) {
        return named(stack, Project.locate().connector(file).config());
    }

    private static Sink named(Stack stack, Map<String, String> config) {
        String name = "sink-" + COUNT.incrementAndGet();
        return new Sink(stack, new Connector(name, config))
                .with("weir.warehouse", stack.warehouse().resolve(name).toString());
    }

    Sink with(String key, String value) {
        return new Sink(stack, connector.with(key, value));
    }

    Sink with(Converter converter) {
        return new Sink(stack, converter.applyTo(connector));
    }

    /** Tolerates bad records, and sends them to a topic. */
    Sink withDeadLetters(String topic) {
        return with("errors.tolerance", "all")
                .with("errors.deadletterqueue.topic.name", topic)
                .with("errors.deadletterqueue.topic.replication.factor", "1")
                .with("errors.deadletterqueue.context.headers.enable", "true");
    }

    Sink deploy() {
        stack.worker().deploy(connector);
        return this;
    }

    Sink awaitDrained() {
        stack.awaitDrained(connector);
        return this;
    }

    /** The folder of the table that a topic goes to by default. */
    Path folder(String topic) {
        return Path.of(connector.config().get("weir.warehouse"), "default.db", topic.replace('.', '_'));
    }

    PaimonTable table(String topic) {
        return new PaimonTable(folder(topic));
    }
}
