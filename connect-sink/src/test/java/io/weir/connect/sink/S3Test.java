package io.weir.connect.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.s3.stub.S3Server;
import io.weir.store.Weir;
import io.weir.store.api.At;
import io.weir.store.api.Env;
import io.weir.store.api.Warehouse;
import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.config.Config;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class S3Test extends SinkFixture {
    @AutoClose
    private static final S3Server SERVER = S3Server.start();

    private final String location = SERVER.newWarehouse();

    private String[] onS3(String... more) {
        List<String> pairs = new ArrayList<>(List.of("weir.warehouse=" + location, "topics=t"));
        SERVER.settings().forEach((key, value) -> pairs.add("weir.hadoop." + key + "=" + value));
        pairs.addAll(List.of(more));
        return pairs.toArray(String[]::new);
    }

    @Test
    void writesEachRecordOnceAcrossARestart() {
        sendNumbers(T0, 0, 5);
        sink(onS3());
        sendNumbers(T0, 5, 9);
        sink(onS3("weir.hadoop.fs.s3a.session.token="));

        List<Object> numbers = new ArrayList<>();
        try (Warehouse warehouse = Weir.open(location, SERVER.settings(), Env.system());
                Cursor cursor = warehouse.table("t").scan(At.LATEST, List.of("n"))) {
            Batch batch = new Batch(cursor.fields());
            while (cursor.next(batch)) {
                for (int i = 0; i < batch.size(); i++) {
                    numbers.add(batch.row(i).get(0));
                }
            }
        }
        assertThat(numbers).containsExactlyInAnyOrderElementsOf(range(0, 9));
        assertThat(SERVER.keys(location)).allMatch(key -> key.startsWith("lake/default.db/t/"));
    }

    @Test
    void aWrongSecretIsReportedAndNotShown() {
        String[] wrong = onS3("weir.hadoop.fs.s3a.secret.key=hunter2");
        Config answer = new WeirSinkConnector().validate(settings(wrong));

        assertThat(answer.configValues().toString())
                .contains("Check the credentials")
                .doesNotContain("hunter2", S3Server.ACCESS_KEY);
        assertThatThrownBy(() -> sink(wrong))
                .hasStackTraceContaining("Check the credentials")
                .hasMessageNotContaining("hunter2");
    }
}
