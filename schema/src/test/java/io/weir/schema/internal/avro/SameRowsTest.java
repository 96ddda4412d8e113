package io.weir.schema.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.schema.avro.AvroReencoder;
import io.weir.schema.internal.table.Captures;
import io.weir.schema.internal.table.Mirror;
import io.weir.schema.internal.table.Wire;
import java.util.List;
import java.util.Random;
import org.apache.avro.Schema;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The way in which a record arrives makes no difference to the table. */
class SameRowsTest {
    @AutoClose
    private final BothPaths paths = new BothPaths();

    @ParameterizedTest
    @MethodSource("io.weir.schema.internal.table.Captures#names")
    void aCaptureInAvroGivesWhatItGivesInJson(String capture) {
        AvroReencoder avro = new AvroReencoder(paths.registry.url());
        int changes = 0;
        for (List<Wire> topic : Captures.records(capture).values()) {
            Mirror json = new Mirror();
            Mirror bytes = paths.table();
            Mirror converted = new Mirror();
            for (Wire wire : topic) {
                byte[] key = avro.encode(wire.topic(), true, utf8(wire.key()));
                byte[] value = avro.encode(wire.topic(), false, utf8(wire.value()));
                json.put(wire.asBytes());
                bytes.put(BothPaths.asBytes(wire, key, value));
                converted.put(paths.converted(wire, key, value));
            }
            assertSame(bytes, json, "bytes of " + topic.get(0).topic());
            assertSame(converted, json, "Connect data of " + topic.get(0).topic());
            changes += json.changes().size();
        }
        assertThat(changes).isPositive();
    }

    @Test
    void anyProducersBytesGiveWhatTheirConnectDataGives() {
        for (int seed = 0; seed < 300; seed++) {
            RandomAvro random = new RandomAvro(new Random(seed));
            Schema schema = random.schema();
            int id = paths.registry.register("topic-value", schema.toString());
            Mirror bytes = paths.table();
            Mirror converted = new Mirror();
            for (int i = 0; i < 10; i++) {
                byte[] record = random.record(id, schema);
                bytes.put(BothPaths.asBytes(record));
                converted.put(paths.converted(record));
            }
            assertThat(bytes.changes()).as("seed %s", seed).hasSize(10);
            assertSame(bytes, converted, "seed " + seed + ": " + schema);
        }
    }

    private static void assertSame(Mirror actual, Mirror expected, String what) {
        assertThat(actual.schema()).as(what).isEqualTo(expected.schema());
        assertThat(actual.changes()).as(what).isEqualTo(expected.changes());
        assertThat(actual.printedRows()).as(what).isEqualTo(expected.printedRows());
        assertThat(actual.skips()).as(what).isEqualTo(expected.skips());
    }

    private static byte[] utf8(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }
}
