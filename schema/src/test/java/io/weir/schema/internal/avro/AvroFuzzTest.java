package io.weir.schema.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.weir.schema.avro.AvroReencoder;
import io.weir.schema.internal.table.Captures;
import io.weir.schema.internal.table.Mirror;
import io.weir.schema.internal.table.Wire;
import io.weir.schema.internal.value.BadRecordException;
import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.avro.Schema;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Damages records and schemas at random. Each must give rows or be a bad record, within a fixed amount of memory, and
 * where both paths give rows they must be the same. Set {@code weir.fuzz.inputs} and {@code weir.fuzz.seed} for more.
 */
class AvroFuzzTest {
    private static final int INPUTS = Integer.getInteger("weir.fuzz.inputs", 10_000);
    private static final long SEED = Long.getLong("weir.fuzz.seed", 1);
    private static final int INPUTS_PER_ROUND = 50;
    /** A record may have a million values, however few its bytes. */
    private static final long MOST_BYTES_PER_INPUT = 256 << 20;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Pattern JSON_SCALAR = Pattern.compile("\"[^\"]*\"|\\d+");
    private static final List<String> EXTREMES = List.of(
            "00", "01", "ff", "feffffff0f", "ffffffff0f", "feffffffffffffffff01", "ffffffffffffffffff01", "80808001");
    private static final List<String> SCHEMA_PARTS = List.of(
            "-1 0 2147483647 1e99 null [] {} '' 'Row' 'f0' 'null' 'org.apache.kafka.connect.data.Decimal' 'io.debezium.time.Date'"
                    .replace('\'', '"')
                    .split(" "));

    @AutoClose
    private final BothPaths paths = new BothPaths();

    private int good;
    private int bad;

    private record Input(Wire position, byte[] key, byte[] value) {}

    @Test
    void givesOnlyRowsOrBadRecords() {
        List<Input> captured = captured();
        for (int round = 0; good + bad < INPUTS; round++) {
            Random random = new Random(SEED * 1_000_003 + round);
            Supplier<Input> inputs = switch (round % 3) {
                case 0 -> damagedCapture(captured.get(random.nextInt(captured.size())), random);
                case 1 -> generated(random, false);
                default -> generated(random, true);
            };
            Mirror bytes = paths.table();
            Mirror converted = new Mirror();
            for (int i = 0; i < INPUTS_PER_ROUND; i++) {
                Input input = inputs.get();
                try {
                    feed(input, bytes, converted);
                } catch (RuntimeException | Error e) {
                    throw new AssertionError(
                            "Seed %s, round %s, value %s"
                                    .formatted(SEED, round, HexFormat.of().formatHex(input.value())),
                            e);
                }
            }
        }
        assertThat(good).as("inputs that gave rows").isGreaterThan(INPUTS / 20);
        assertThat(bad).as("bad records").isGreaterThan(INPUTS / 20);
    }

    private void feed(Input input, Mirror bytes, Mirror converted) {
        List<String> direct = changes(bytes, () -> BothPaths.asBytes(input.position(), input.key(), input.value()));
        List<String> indirect = changes(converted, () -> convert(input));
        if (direct == null) {
            bad++;
            return;
        }
        good++;
        // A damaged record that only one path took may have widened that path's table.
        if (indirect != null && bytes.schemaChanges() == 1 && bytes.schema().equals(converted.schema())) {
            assertThat(direct).isEqualTo(indirect);
        }
    }

    private SinkRecord convert(Input input) {
        try {
            return paths.converted(input.position(), input.key(), input.value());
        } catch (DataException e) {
            throw new BadRecordException(e.getMessage());
        }
    }

    /** Null for a bad record. */
    private static List<String> changes(Mirror table, Supplier<SinkRecord> record) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        int known = table.changes().size();
        List<String> changes;
        try {
            changes = table.put(record.get()).changes().stream().skip(known).toList();
        } catch (BadRecordException e) {
            changes = null;
        }
        assertThat(THREADS.getCurrentThreadAllocatedBytes() - before)
                .as("bytes allocated")
                .isLessThan(MOST_BYTES_PER_INPUT);
        return changes;
    }

    private List<Input> captured() {
        AvroReencoder avro = new AvroReencoder(paths.registry.url());
        List<Input> inputs = new ArrayList<>();
        for (String capture : Captures.names()) {
            Captures.records(capture).values().stream()
                    .flatMap(List::stream)
                    .filter(wire -> wire.key() != null && wire.value() != null)
                    .forEach(wire -> inputs.add(new Input(
                            wire,
                            avro.encode(wire.topic(), true, wire.key().getBytes(UTF_8)),
                            avro.encode(wire.topic(), false, wire.value().getBytes(UTF_8)))));
        }
        inputs.removeIf(input -> input.value() == null);
        return inputs;
    }

    private static Supplier<Input> damagedCapture(Input sound, Random random) {
        return () -> random.nextInt(8) == 0
                ? new Input(sound.position(), damage(sound.key(), random), sound.value())
                : new Input(sound.position(), sound.key(), damage(sound.value(), random));
    }

    private Supplier<Input> generated(Random random, boolean damagesSchema) {
        RandomAvro avro = new RandomAvro(random);
        Schema schema = avro.schema();
        int id = paths.registry.register(
                "topic-value", damagesSchema ? damage(schema.toString(), random) : schema.toString());
        return () -> {
            byte[] record = avro.record(id, schema);
            return new Input(
                    BothPaths.PLAIN, null, damagesSchema && random.nextBoolean() ? record : damage(record, random));
        };
    }

    /** Replaces one value in the schema's JSON, or puts a property beside it. */
    private static String damage(String schema, Random random) {
        List<MatchResult> scalars = JSON_SCALAR.matcher(schema).results().toList();
        MatchResult victim = scalars.get(random.nextInt(scalars.size()));
        String part = random.nextBoolean()
                ? SCHEMA_PARTS.get(random.nextInt(SCHEMA_PARTS.size()))
                : scalars.get(random.nextInt(scalars.size())).group();
        if (schema.charAt(victim.end()) == ':') {
            String property = List.of(
                            "default", "connect.name", "connect.default", "connect.parameters", "weir.name", "scale")
                    .get(random.nextInt(6));
            part = "\"%s\":%s,%s".formatted(property, part, victim.group());
        }
        return schema.substring(0, victim.start()) + part + schema.substring(victim.end());
    }

    /** Mostly spares the id, since each unknown one costs a request and finds the same thing. */
    private static byte[] damage(byte[] record, Random random) {
        int at = random.nextInt(random.nextInt(500) == 0 ? 0 : 5, record.length + 1);
        int resume = Math.min(record.length, at + 1);
        ByteArrayOutputStream damaged = new ByteArrayOutputStream();
        damaged.write(record, 0, at);
        switch (random.nextInt(6)) {
            case 0 -> resume = record.length;
            case 1 -> resume = random.nextInt(Math.min(5, at), record.length + 1);
            case 2 -> damaged.writeBytes(HexFormat.of().parseHex(EXTREMES.get(random.nextInt(EXTREMES.size()))));
            case 3 -> damaged.write(random.nextInt(8));
            default -> damaged.write(random.nextInt());
        }
        damaged.write(record, resume, record.length - resume);
        return random.nextInt(4) == 0 && damaged.size() > 5
                ? damage(damaged.toByteArray(), random)
                : damaged.toByteArray();
    }
}
