package io.weir.store.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Seeds;
import io.weir.store.testing.Types;
import io.weir.store.testing.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BatchTest {
    static LongStream seeds() {
        return Seeds.upTo(20);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void behavesLikeAListOfRows(long seed) {
        Random random = Seeds.random(seed);
        List<Field> fields = Types.fields("c", 8, random, 3);
        List<List<Row>> sources = List.of(rows(fields, random), rows(fields, random));
        List<Batch> batches =
                sources.stream().map(rows -> Rows.batch(fields, rows)).toList();
        Batch batch = new Batch(fields);
        List<Row> expected = new ArrayList<>();
        for (int step = 0; step < 30; step++) {
            switch (random.nextInt(3)) {
                case 0 -> {
                    int from = random.nextInt(sources.get(0).size());
                    int to = random.nextInt(from, sources.get(0).size() + 1);
                    batch.appendRange(batches.get(0), from, to);
                    expected.addAll(sources.get(0).subList(from, to));
                }
                case 1 -> {
                    int[] which = random.ints(20, 0, 2).toArray();
                    int[] rows = random.ints(20, 0, 5).toArray();
                    gather(batches, which, rows, batch);
                    for (int i = 0; i < which.length; i++) {
                        expected.add(sources.get(which[i]).get(rows[i]).as(RowKind.INSERT));
                    }
                }
                default -> {
                    batch.truncate(random.nextInt(expected.size() + 1));
                    expected.subList(batch.size(), expected.size()).clear();
                }
            }
            assertThat(Rows.of(batch)).as("seed %s, step %s", seed, step).isEqualTo(expected);
        }
    }

    private static List<Row> rows(List<Field> fields, Random random) {
        return Stream.generate(() -> new Row(
                        Values.oneOf(random, RowKind.values()),
                        fields.stream()
                                .map(field -> Values.random(field.type(), random))
                                .toList()))
                .limit(30)
                .toList();
    }

    private static void gather(List<Batch> sources, int[] which, int[] rows, Batch into) {
        for (int i = 0; i < into.fields().size(); i++) {
            Column[] columns = {sources.get(0).column(i), sources.get(1).column(i)};
            into.column(i).gather(columns, which, rows, which.length);
        }
        into.endRows(which.length, RowKind.INSERT);
    }

    static Stream<Arguments> inexactValues() {
        return Stream.of(
                arguments("TINYINT", 128),
                arguments("SMALLINT", -32_769),
                arguments("INT", 1L << 31),
                arguments("BIGINT", 1.0),
                arguments("BIGINT", "1"),
                arguments("FLOAT", 0.1),
                arguments("DECIMAL(4, 2)", new BigDecimal("100")),
                arguments("DECIMAL(4, 2)", new BigDecimal("0.001")),
                arguments("DECIMAL(38, 0)", new BigDecimal("1e999999999")),
                arguments("DECIMAL(38, 0)", new BigDecimal("1e-999999999")),
                arguments("VARCHAR(2)", "abc"),
                arguments("STRING", "half of a pair: \uD83D"),
                arguments("STRING", "\uDE00 half of a pair"),
                arguments("BINARY(1)", new byte[2]),
                arguments("TIME(0)", LocalTime.ofNanoOfDay(1_000_000)),
                arguments("TIME(9)", LocalTime.ofNanoOfDay(1)),
                arguments("TIMESTAMP(3)", LocalDateTime.of(2026, 1, 1, 0, 0, 0, 1000)),
                arguments("TIMESTAMP(6)", LocalDateTime.MAX.withNano(0)),
                arguments("TIMESTAMP(6)", Instant.EPOCH),
                arguments("ARRAY<TINYINT>", List.of(1, 2, 300)),
                arguments("MAP<STRING, INT>", Map.of("a", "b")),
                arguments("ROW<a INT, b ARRAY<INT>>", List.of(1, List.of(2, "x"))),
                arguments("ROW<a INT, b INT>", List.of(1)));
    }

    @ParameterizedTest(name = "{0} {index}")
    @MethodSource("inexactValues")
    void aValueThatDoesNotFitIsRefusedAndLeavesNothingBehind(String declared, Object value) {
        DataType type = DataType.parse(declared);
        List<Field> fields = List.of(Field.of("id", DataType.INT), Field.of("v", type));
        Row next = Row.insert(2, Values.random(type.notNull(), new Random(3)));
        Batch batch = new Batch(fields);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> batch.add(RowKind.INSERT, 1, value))
                .withMessageStartingWith("Column v: " + type + " cannot hold");

        batch.appendRange(Rows.batch(fields, List.of(next)), 0, 1);
        assertThat(Rows.of(batch)).containsExactly(next);
    }

    @Test
    void aRowAbandonedInsideANestedValueLeavesNothingBehind() {
        Batch batch = new Batch(Field.parseAll("v ARRAY<ROW<a INT, b STRING>>"));
        RowColumn elements = (RowColumn) ((ListColumn) batch.column(0)).elements();
        elements.member(0).appendNull();

        batch.truncate(batch.size());

        batch.add(RowKind.INSERT, List.of(List.of(1, "x")));
        assertThat(batch.row(0)).containsExactly(List.of(List.of(1, "x")));
    }

    @Test
    void columnsHoldTheDocumentedBits() {
        Batch batch = new Batch(
                Field.parseAll(
                        "f FLOAT, d DECIMAL(5, 2), ms TIMESTAMP_LTZ(3), us TIMESTAMP_LTZ(6), ns TIMESTAMP_LTZ(9), w DECIMAL(20, 0)"));
        Instant epoch = Instant.EPOCH;

        batch.add(
                RowKind.INSERT,
                -1f,
                new BigDecimal("-1.5"),
                epoch.minusMillis(1),
                epoch.minusMillis(1),
                epoch.minusNanos(1),
                new BigDecimal(-2));

        assertThat(Arrays.stream(batch.columns(), 0, 4).map(column -> ((LongColumn) column).getLong(0)))
                .containsExactly(0xFFFFFFFF_BF800000L, -150L, -1L, -1000L);
        assertThat(bytes(batch.column(4))).asHexString().isEqualTo("FFFFFFFFFFFFFFFF000F423F");
        assertThat(bytes(batch.column(5))).asHexString().isEqualTo("FF".repeat(15) + "FE");
    }

    private static byte[] bytes(Column column) {
        BytesColumn bytes = (BytesColumn) column;
        return Arrays.copyOf(bytes.bytes(), bytes.length(0));
    }

    @Test
    void textIsMeasuredInCodePoints() {
        Batch batch = new Batch(Field.parseAll("v VARCHAR(2)")).add(RowKind.INSERT, "😀😀");

        assertThat(batch.row(0)).containsExactly("😀😀");
    }
}
