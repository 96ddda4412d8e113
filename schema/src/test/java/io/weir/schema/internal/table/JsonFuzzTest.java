package io.weir.schema.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.management.ThreadMXBean;
import io.weir.schema.internal.column.JsonText;
import io.weir.schema.internal.json.JsonParser;
import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.schema.internal.value.Shape;
import io.weir.schema.internal.value.Tape;
import io.weir.store.data.Field;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Damaged records give rows or bad-record errors, and nothing else. For a long run, set {@code -Dweir.fuzz.inputs} and,
 * for other inputs, {@code -Dweir.fuzz.seed}.
 */
class JsonFuzzTest {
    private static final int INPUTS = Integer.getInteger("weir.fuzz.inputs", 20_000);
    private static final long SEED = Long.getLong("weir.fuzz.seed", 1);
    private static final long MAX_ALLOCATED_BYTES = 64 << 20;

    private static final Pattern SCALAR = Pattern.compile("\"[^\"]*+\"|-?[0-9][0-9.eE]*+|null|true|false");
    private static final String[] VALUES =
            ("null true 0 -1 1.5 2147483648 9223372036854775807 -9223372036854775808 1e38"
                            + " 18446744073709551616 1e-999 1e2147483647 [] {} [[1,2]] [null] {\"a\":{}} \"\" \"0\" \"NaN\" \"AA==\""
                            + " \"-infinity\" \"99999999-12-31\" \"0000-00-00\" \"\\ud83d\" \"\\u0000\" \"d\" \"u\" \"t\" \"id\""
                            + " \"struct\" \"map\" \"bytes\" \"-2147483648\" \"__debezium_unavailable_value\" \"__op\" \"_op\""
                            + " \"io.debezium.time.NanoTime\" \"io.debezium.time.Date\" \"io.debezium.time.Timestamp\""
                            + " \"org.apache.kafka.connect.data.Decimal\" \"io.debezium.data.VariableScaleDecimal\"")
                    .split(" ");

    private static final List<TableRules> RULES = List.of(
            TableRules.DEFAULT,
            TableRules.DEFAULT.withRetractions(Retractions.IMAGES).withKafkaColumns(EnumSet.allOf(KafkaColumn.class)),
            TableRules.DEFAULT
                    .withPrimaryKey(List.of("id"))
                    .withRetractions(Retractions.NONE)
                    .withEvolution(false),
            TableRules.DEFAULT.withPartitionBy(PartitionField.parseAll("hour(id), truncate(id, 2)")),
            TableRules.DEFAULT.withColumns(
                    Field.parseAll(
                            "ts TIMESTAMP(9), d DATE, t TIME(3), n DECIMAL(5, 2), a MAP<INT, FLOAT>, b BYTES, name ROW<x INT>")));

    private final Random random = new Random(SEED);
    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @Test
    void onlyRowsOrBadRecords() throws IOException {
        List<List<Wire>> histories = histories();
        int refused = 0;
        for (int input = 0; input < INPUTS; ) {
            Mirror mirror = new Mirror(pick(RULES), Limits.DEFAULT, null);
            List<Wire> history = pick(histories);
            for (int i = 0; i < 20; i++, input++) {
                refused += accepts(mirror, pick(history), input) ? 0 : 1;
            }
        }
        assertThat(refused).as("refused inputs").isBetween(INPUTS / 10, INPUTS * 9 / 10);
    }

    /** The parser is Weir's own, so Jackson is asked what is valid and what it means. */
    @Test
    void theParserAgreesWithJackson() throws IOException {
        ObjectMapper jackson = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        List<String> values = histories().stream()
                .flatMap(List::stream)
                .map(Wire::value)
                .filter(value -> value != null && value.length() < 500)
                .toList();
        Tape tape = new Tape(Limits.DEFAULT);
        JsonParser parser = new JsonParser(tape);
        for (int input = 0; input < INPUTS; input++) {
            byte[] bytes = damage(pick(values));
            String text = new String(bytes, StandardCharsets.UTF_8);
            JsonNode expected =
                    Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8)) ? tree(jackson, text) : null;
            try {
                tape.clear();
                String printed = JsonText.of(tape, parser.parse(bytes, 0, bytes.length), Shape.ANY, Limits.DEFAULT);
                assertThat(jackson.readTree(printed)).as(text).isEqualTo(expected);
            } catch (BadRecordException e) {
                assertThat(expected == null || e.reason().contains("surrogate"))
                        .as(text)
                        .isTrue();
            }
        }
    }

    private static JsonNode tree(ObjectMapper jackson, String text) {
        try {
            return text.isBlank() ? null : jackson.readTree(text);
        } catch (IOException e) {
            return null;
        }
    }

    private boolean accepts(Mirror mirror, Wire wire, int input) {
        byte[] key = random.nextInt(5) == 0 ? damage(wire.key()) : utf8(wire.key());
        byte[] value = damage(wire.value());
        long before = threads.getCurrentThreadAllocatedBytes();
        try {
            mirror.put(wire.record(Wire.bytes(key), Wire.bytes(value)));
            return true;
        } catch (BadRecordException e) {
            return false;
        } catch (RuntimeException | AssertionError e) {
            String text = value == null ? null : new String(value, StandardCharsets.UTF_8);
            throw new AssertionError("Seed %s, input %s: %s".formatted(SEED, input, text), e);
        } finally {
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(MAX_ALLOCATED_BYTES);
        }
    }

    /** Mostly swaps a value or a name for an awkward one, which reaches deeper than broken syntax does. */
    private byte[] damage(String json) {
        if (json == null) {
            return null;
        }
        String text = json;
        for (int swaps = random.nextInt(3); swaps > 0; swaps--) {
            int from = random.nextBoolean() ? Math.max(0, text.indexOf("\"payload\"")) : 0;
            var scalars =
                    SCALAR.matcher(text).region(from, text.length()).results().toList();
            if (!scalars.isEmpty()) {
                var scalar = pick(scalars);
                text = text.substring(0, scalar.start())
                        + VALUES[random.nextInt(VALUES.length)]
                        + text.substring(scalar.end());
            }
        }
        byte[] bytes = utf8(text);
        int at = random.nextInt(bytes.length);
        switch (random.nextInt(12)) {
            case 0 -> bytes[at] = (byte) random.nextInt();
            case 1 -> bytes[at] = (byte) "{}[]\",:\\-.e0 ".charAt(random.nextInt(13));
            case 2 -> bytes = Arrays.copyOf(bytes, at);
            default -> {}
        }
        return bytes;
    }

    private static List<List<Wire>> histories() throws IOException {
        List<List<Wire>> histories = new ArrayList<>();
        Captures.names().forEach(name -> histories.addAll(Captures.records(name).values()));
        for (List<String> lines : CasesTest.read()) {
            histories.add(lines.stream()
                    .filter(line -> line.startsWith("> "))
                    .map(line -> CasesTest.wire(0, line.substring(2)))
                    .toList());
        }
        return histories;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static byte[] utf8(String text) {
        return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    }
}
