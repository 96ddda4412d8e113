package io.weir.connect.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.connect.sink.internal.task.Worker;
import io.weir.store.Weir;
import io.weir.store.api.Warehouse;
import io.weir.store.data.Schema;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.sink.SinkConnector;
import org.junit.jupiter.api.Test;

class ConnectorTest extends SinkFixture {
    @Test
    void isFoundByTheServiceLoaderAndNumbersItsTasks() {
        SinkConnector connector =
                ServiceLoader.load(SinkConnector.class).findFirst().orElseThrow();
        assertThat(connector).isInstanceOf(WeirSinkConnector.class);
        connector.start(settings());
        assertThat(connector.taskConfigs(2)).containsExactly(settings("task.id=0"), settings("task.id=1"));
    }

    @Test
    void validationReportsAllMistakesAtOnceAndTouchesNothing() {
        Map<String, String> settings = settings("weir.memory=lots", "weir.tabel=t", "weir.on-truncate=ignore");
        assertThat(new WeirSinkConnector().validate(settings).configValues())
                .filteredOn(value -> !value.errorMessages().isEmpty())
                .extracting(ConfigValue::name)
                .containsExactlyInAnyOrder("weir.memory", "weir.tabel", "weir.on-truncate");
        new WeirSinkConnector().validate(settings("weir.table=t"));
        assertThat(warehouse()).doesNotExist();
    }

    @Test
    void noErrorShowsASecret() {
        for (String mistake : List.of(
                "weir.options.fs.s3a.secret.key=hunter2",
                "weir.warehouse=s3a://key:hunter2@bucket/lake",
                "weir.schema.registry.basic.auth.userinfo=me:hunter2",
                "weir.schema.registry.url=htp://me:hunter2@127.0.0.1:1")) {
            assertThat(new WeirSinkConnector()
                            .validate(settings(mistake)).configValues().stream()
                                    .flatMap(value -> value.errorMessages().stream()))
                    .as(mistake)
                    .isNotEmpty()
                    .noneMatch(message -> message.contains("hunter2"));
            assertThatThrownBy(() -> new WeirSinkConnector().start(settings(mistake)))
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void withEvolutionOffARunningTaskFollowsATableThatWasAltered() {
        kafka.send("t", "{\"n\":1}");
        Worker worker = worker("weir.evolve-schema=false").start().drain();
        try (Warehouse warehouse = Weir.open(warehouse().toString())) {
            warehouse.table("t").evolve(Schema.parse("n BIGINT, v STRING"));
        }
        kafka.send("t", "{\"n\":2}", "{\"n\":3,\"v\":\"a\"}");
        worker.drain();
        assertThat(table("t").lines()).containsExactly("[1, null]", "[2, null]", "[3, a]");
    }

    @Test
    void aBacklogOfManyDaysStaysWithinTheMemory() {
        for (long day = 0; day < 400; day++) {
            kafka.send("t", "{\"n\":" + day + ",\"ts\":" + day * 86_400_000 + "}");
        }
        sink("weir.partition-by=day(ts)", "weir.memory=1mb");
        assertThat(numbers("t")).isEqualTo(range(0, 400));
    }
}
