package io.weir.connect.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.connect.sink.internal.task.Worker;
import io.weir.registry.stub.StubRegistry;
import io.weir.schema.avro.WeirAvroConverter;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RegistryOutageTest extends SinkFixture {
    private final StubRegistry registry = StubRegistry.start();
    private Worker worker;

    @BeforeEach
    void oneJsonRecordAndThenAvro() {
        WeirAvroConverter converter = new WeirAvroConverter();
        converter.configure(Map.of("schema.registry.url", registry.url()), false);
        Schema schema = SchemaBuilder.struct()
                .name("Number")
                .field("n", Schema.INT64_SCHEMA)
                .build();
        sendNumbers(T0, 0, 1);
        for (long n = 1; n < 2000; n++) {
            byte[] avro = converter.fromConnectData("t", schema, new Struct(schema).put("n", n));
            kafka.send(T0, new SinkRecord("t", 0, null, null, Schema.BYTES_SCHEMA, avro, 0));
        }
        worker = worker(
                "errors.tolerance=all",
                "weir.memory=1mb",
                "weir.retry.timeout.ms=0",
                "weir.schema.registry.url=" + registry.url(),
                "weir.schema.registry.max.retries=0");
    }

    @AfterEach
    void stopRegistry() {
        registry.close();
    }

    @Test
    void anOutagePausesTheTaskAndMakesNoRecordBad() {
        registry.failWith(503);
        worker.impatient().start().pollUntil(() -> worker.isPaused() && worker.count("commits") > 0);
        worker.flush();
        assertThat(numbers("t")).containsExactly(0L);

        registry.recover();
        worker.drain();
        assertThat(numbers("t")).isEqualTo(range(0, 2000));
        assertThat(reported).isEmpty();
    }

    @Test
    void refusedCredentialsFailTheTaskAndMakeNoRecordBad() {
        registry.failWith(401);
        assertThatThrownBy(worker.start()::drain).hasMessageContaining("401");
        worker.close();
        assertThat(kafka.committed(T0)).isEqualTo(1);
        assertThat(reported).isEmpty();
    }
}
