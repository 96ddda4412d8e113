package io.weir.demo.stack;

import java.util.Map;
import org.apache.kafka.common.Uuid;

/** A one-node KRaft cluster in a process of its own. */
public final class Broker implements AutoCloseable {
    private static final int HEAP_MEGABYTES = 256;

    private final String address = Loopback.freeAddress();
    private final KafkaJvm jvm;
    private final Program program;

    Broker(KafkaJvm jvm) {
        this.jvm = jvm;
        this.program = new Program("Kafka", jvm.folder().resolve("broker.log"), "KILL");
    }

    /** The value for {@code bootstrap.servers}. */
    public String address() {
        return address;
    }

    void start() {
        String controller = Loopback.freeAddress();
        String settings = jvm.settings(
                "broker.properties",
                Map.of(
                        "log.dirs", jvm.folder().resolve("kafka").toString(),
                        "listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller,
                        "controller.quorum.voters", "1@" + controller));
        String cluster = Uuid.randomUuid().toString();
        program.run(jvm.command(HEAP_MEGABYTES, "kafka.tools.StorageTool", "format", "-t", cluster, "-c", settings));
        program.start(jvm.command(HEAP_MEGABYTES, "kafka.Kafka", settings));
    }

    void awaitReady() {
        program.await(
                "Kafka has started",
                () -> program.logLines().stream().anyMatch(line -> line.contains("Kafka Server started")));
    }

    @Override
    public void close() {
        program.close();
    }
}
