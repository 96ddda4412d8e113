package io.weir.store.internal.key;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.management.ThreadMXBean;
import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.internal.Vectors;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryRowWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BinaryRowCodecTest {
    static Stream<JsonNode> rows() {
        return Vectors.section("rows");
    }

    static Stream<JsonNode> orders() {
        return Vectors.section("keyOrder");
    }

    @ParameterizedTest
    @MethodSource("rows")
    void givesPaimonsBytesAndHash(JsonNode vector) {
        Column[] columns = IntStream.range(0, vector.get("types").size())
                .mapToObj(i -> Vectors.column(
                        vector.get("types").get(i).asText(),
                        vector.get("values").get(i)))
                .toArray(Column[]::new);
        BinaryRowCodec codec =
                new BinaryRowCodec(Arrays.stream(columns).map(Column::type).toList());

        BinaryRow row = codec.encode(columns, 0);
        codec.decode(row, columns);

        assertThat(row).hasToString(vector.get("hex").asText());
        assertThat(codec.hash(columns, 1)).isEqualTo(vector.get("hash").asInt());
        assertThat(codec.matches(row, columns, 1)).isTrue();
        assertThat(columns).allSatisfy(column -> assertThat(column.get(1)).isEqualTo(column.get(0)));
    }

    @ParameterizedTest
    @MethodSource("orders")
    void ordersAsPaimonDoes(JsonNode vector) {
        Column[] column = {
            Vectors.column(
                    vector.get("type").asText(),
                    vector.get("ascending").valueStream().toArray(JsonNode[]::new))
        };
        List<Field> fields = List.of(Field.of("k", column[0].type()));
        BinaryRowCodec codec = BinaryRowCodec.of(fields);
        for (int i = 0; i < column[0].size(); i++) {
            for (int j = 0; j < column[0].size(); j++) {
                int order = new BinaryRowOrder(fields).compare(codec.encode(column, i), codec.encode(column, j));
                assertThat(Integer.signum(order)).isEqualTo(Integer.compare(i, j));
                assertThat(codec.matches(codec.encode(column, i), column, j)).isEqualTo(i == j);
            }
        }
    }

    @Test
    void hashesBytesOfEveryLengthAsPaimonDoes() {
        Random random = new Random(7);
        Column[] column = {Column.of(DataType.BYTES)};
        BinaryRowCodec codec = new BinaryRowCodec(List.of(DataType.BYTES));
        for (int length = 70; length >= 0; length--) {
            byte[] value = new byte[length];
            random.nextBytes(value);
            column[0].appendObject(value);
            var expected = new org.apache.paimon.data.BinaryRow(1);
            BinaryRowWriter writer = new BinaryRowWriter(expected);
            writer.writeBinary(0, value, 0, length);
            writer.complete();

            assertThat(codec.hash(column, column[0].size() - 1)).isEqualTo(expected.hashCode());
            assertThat(codec.encode(column, column[0].size() - 1).bytes()).isEqualTo(expected.toBytes());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a BIGINT", "a STRING", "a STRING, b DECIMAL(30, 0), c TIMESTAMP(9), d BIGINT"})
    void hashesAndMatchesWithoutAllocating(String columns) {
        List<Field> fields = Field.parseAll(columns);
        Object[] values = fields.stream()
                .map(field -> switch (field.type().kind()) {
                    case VARCHAR -> "click-0123456789";
                    case DECIMAL -> BigDecimal.TEN;
                    case TIMESTAMP -> LocalDateTime.of(2026, 1, 1, 0, 0);
                    default -> (Object) 7L;
                })
                .toArray();
        Column[] batch = new Batch(fields).add(RowKind.INSERT, values).columns();
        BinaryRowCodec codec = BinaryRowCodec.of(fields);
        BinaryRow row = codec.encode(batch, 0);
        int hash = codec.hash(batch, 0);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();

        long before = threads.getCurrentThreadAllocatedBytes();
        int agreed = 0;
        for (int i = 0; i < 50_000; i++) {
            agreed += codec.hash(batch, 0) == hash && codec.matches(row, batch, 0) ? 1 : 0;
        }
        long allocated = threads.getCurrentThreadAllocatedBytes() - before;

        assertThat(agreed).isEqualTo(50_000);
        assertThat(allocated).isLessThan(50_000);
    }
}
