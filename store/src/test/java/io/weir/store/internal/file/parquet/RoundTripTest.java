package io.weir.store.internal.file.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.internal.file.format.ColumnBounds;
import io.weir.store.internal.file.format.Written;
import io.weir.store.internal.option.Compression;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
    static LongStream seeds() {
        return LongStream.range(0, 120);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void readsBackRandomSchemas(long seed) {
        RandomRows data = new RandomRows(seed);
        List<Field> fields = data.fields(3);
        check(data, fields, data.random().nextInt(seed % 10 == 0 ? 30_000 : 600));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 31, 32, 33, 64, 65, 257, 258, 8193})
    void readsBackEveryType(int rows) {
        RandomRows data = new RandomRows(rows);
        check(data, data.allTypes(), rows);
    }

    @Test
    void readsBackIntegersOfEveryWidth() {
        Random random = new Random(1);
        List<Field> fields = TestFiles.numbered("a BIGINT, b INT");
        for (int bits = 1; bits <= Long.SIZE; bits++) {
            Column[] columns = Column.of(fields);
            for (int row = 0; row < 600; row++) {
                long value = random.nextLong() >> (Long.SIZE - bits);
                columns[0].appendObject(value);
                columns[1].appendObject((int) value);
            }
            TestFiles.assertSame(TestFiles.read(TestFiles.write(fields, columns), fields), columns);
        }
    }

    private static void check(RandomRows data, List<Field> fields, int rows) {
        Random random = data.random();
        Column[] columns = data.columns(fields, rows);
        ParquetConfig config = new ParquetConfig(
                random.nextInt(4) == 0 ? Compression.NONE : Compression.ZSTD,
                random.nextInt(-1, 4),
                random.nextInt(3) == 0 ? 20_000 : 32 << 20);
        MemoryFiles storage = new MemoryFiles();

        Written written = TestFiles.write(storage, fields, columns, config, random);

        byte[] file = storage.files.get(TestFiles.PATH);
        assertThat(written.size()).isEqualTo(file.length);
        assertThat(written.rows()).isEqualTo(rows);
        TestFiles.assertSame(TestFiles.read(file, fields), columns);
        TestFiles.assertLeavesOut(file, fields, columns, random);
        for (int i = 0; i < columns.length; i++) {
            assertExact(written.columns().get(i), columns[i]);
        }
    }

    private static void assertExact(ColumnBounds bounds, Column column) {
        List<Object> values = IntStream.range(0, column.size())
                .mapToObj(column::get)
                .filter(Objects::nonNull)
                .toList();
        assertThat(bounds.nulls()).isEqualTo(column.size() - values.size());
        Column expected = Column.of(column.type());
        if (!values.isEmpty() && !column.type().isNested()) {
            expected.appendObject(Collections.min(values, TestFiles::compare));
            expected.appendObject(Collections.max(values, TestFiles::compare));
        }
        assertThat(bounds.minMax().type()).isEqualTo(column.type());
        TestFiles.assertSame(TestFiles.values(bounds.minMax()), expected);
    }
}
