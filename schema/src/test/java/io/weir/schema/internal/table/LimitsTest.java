package io.weir.schema.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

class LimitsTest {
    private final Mirror mirror = new Mirror();

    @Test
    void aRowMayBe32LevelsDeepWhateverIsAroundIt() {
        for (Function<Wire, SinkRecord> converter :
                List.<Function<Wire, SinkRecord>>of(Wire::asBytes, Wire::throughJsonConverter)) {
            for (String around : List.of("%s", "{\"op\":\"c\",\"source\":{},\"after\":%s}")) {
                Mirror table = new Mirror().put(converter.apply(Wire.of(around.formatted(nested(32)))));
                assertThatThrownBy(() -> table.put(converter.apply(Wire.of(around.formatted(nested(33))))))
                        .hasMessageContaining("more than 32 levels");
                assertThat(table.rows()).hasSize(1);
            }
        }
        assertRefused("[".repeat(1_000_000), "more than 32 levels");
        assertRefused("{\"schema\":" + "[".repeat(100_000) + "]".repeat(100_000) + ",\"payload\":1}", "levels deep");
    }

    @Test
    void recordsAreLimitedInSize() {
        String large = "{\"a\":\"" + "x".repeat((16 << 20) + 1) + "\"}";
        assertRefused(large, "weir.limits.record.bytes");
        assertThatThrownBy(() -> mirror.put(Wire.of(large).throughJsonConverter()))
                .hasMessageContaining("weir.limits.record.bytes");
        assertRefused("{\"a\":[" + "0,".repeat(1_000_000) + "0]}", "weir.limits.values");
    }

    @Test
    void keysAndNamesAreLimitedInSize() {
        Mirror keyed = new Mirror(TableRules.DEFAULT.withPrimaryKey(List.of("id")), Limits.DEFAULT, null);
        keyed.put(Wire.of("{\"id\":\"" + "x".repeat(16 << 10) + "\"}").asBytes());
        assertThatThrownBy(() -> keyed.put(Wire.of("{\"id\":\"" + "x".repeat((16 << 10) + 1) + "\"}")
                        .asBytes()))
                .hasMessageContaining("weir.limits.key.bytes");
        mirror.put(Wire.of("{\"" + "é".repeat(255) + "\":1}").asBytes());
        assertRefused("{\"" + "n".repeat(256) + "\":1}", "longer than 255 characters");
    }

    @Test
    void theThousandAndFirstColumnIsRefused() {
        mirror.put(Wire.of("{\"tags\":" + members(999) + "}").asBytes());
        assertRefused("{\"tags\":{\"one more\":1}}", "declare their parent as a MAP or a STRING");
        assertThat(mirror.schemaChanges()).isEqualTo(1);
    }

    @Test
    void aSmallRecordCannotBecomeHugeRows() {
        mirror.put(Wire.of("{\"a\":[" + members(900) + "]}").asBytes());
        assertRefused("{\"a\":[" + "{},".repeat(500_000) + "{}]}", "As rows, the record takes more than");
    }

    @Test
    void errorsQuoteNoValueAndNoControlCharacter() {
        mirror.put(Wire.of("{\"a\\nb\":1}").asBytes());
        assertThatThrownBy(() -> mirror.put(Wire.of("{\"a\\nb\":\"secret\"}").asBytes()))
                .hasMessage("Field 'a?b': Expected a number, but found text.");
    }

    private void assertRefused(String json, String reason) {
        assertThatThrownBy(() -> mirror.put(Wire.of(json).asBytes()))
                .isInstanceOf(BadRecordException.class)
                .hasMessageContaining(reason);
    }

    private static String nested(int levels) {
        return "{\"a\":".repeat(levels) + "1" + "}".repeat(levels);
    }

    private static String members(int count) {
        return IntStream.range(0, count).mapToObj(i -> "\"m" + i + "\":1").collect(Collectors.joining(",", "{", "}"));
    }
}
