package io.weir.store.internal.file.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PaimonInteropTest {
    private static final List<String> CODECS = List.of("zstd", "uncompressed", "snappy", "gzip", "lz4", "lz4_raw");

    @TempDir
    Path folder;

    static LongStream seeds() {
        return LongStream.range(0, 24);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void paimonReadsOurFiles(long seed) throws IOException {
        RandomRows data = new RandomRows(seed);
        List<Field> fields = seed % 2 == 0 ? data.allTypes() : data.fields(3);
        Column[] columns =
                data.columns(fields, seed < 4 ? 9_000 : 1 + data.random().nextInt(1 << (seed / 2)));

        List<List<Object>> read = new PaimonFiles(folder, fields).read(TestFiles.write(fields, columns));

        for (int i = 0; i < columns.length; i++) {
            TestFiles.assertSame(read.get(i), columns[i]);
        }
    }

    /** The seeds go through every codec with each page version, with and without dictionaries. */
    @ParameterizedTest
    @MethodSource("seeds")
    void readsPaimonsFiles(long seed) throws IOException {
        RandomRows data = new RandomRows(seed);
        List<Field> fields = data.allTypes();
        Column[] columns = data.columns(fields, 1_500);
        Map<String, String> options = Map.of(
                "parquet.writer.version", seed / 6 % 2 == 0 ? "v1" : "v2",
                "parquet.enable.dictionary", String.valueOf(seed < 12),
                "parquet.enable.bytestreamsplit", String.valueOf(seed % 2 == 0),
                "parquet.bloom.filter.enabled", String.valueOf(seed == 7),
                "parquet.dictionary.page.size", seed % 3 == 0 ? "1048576" : "2000",
                "parquet.page.row.count.limit", seed % 4 == 0 ? "20000" : "200",
                "parquet.block.size", seed % 5 == 0 ? "60000" : "134217728");

        byte[] file = new PaimonFiles(folder, fields).write(columns, CODECS.get((int) seed % 6), options);

        TestFiles.assertSame(TestFiles.read(file, fields), columns);
        TestFiles.assertLeavesOut(file, fields, columns, data.random());
    }

    @ParameterizedTest
    @ValueSource(strings = {"lz4", "snappy", "gzip"})
    void readsPaimonsLargePages(String codec) throws IOException {
        List<Field> fields = TestFiles.numbered("s STRING");
        RandomRows data = new RandomRows(0);
        Column[] columns = {
            TestFiles.column(
                    "STRING", Stream.generate(() -> data.text(100)).limit(5_000).toArray())
        };

        byte[] file = new PaimonFiles(folder, fields).write(columns, codec, Map.of());

        TestFiles.assertSame(TestFiles.read(file, fields), columns);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4})
    void spellsSchemasAsPaimonDoes(int seed) throws IOException {
        RandomRows data = new RandomRows(seed);
        List<Field> fields = data.allTypes();
        Column[] columns = data.columns(fields, 1);

        byte[] theirs = new PaimonFiles(folder, fields).write(columns, "zstd", Map.of());

        assertThat(TestFiles.footer(TestFiles.write(fields, columns)).getSchema())
                .containsExactlyElementsOf(TestFiles.footer(theirs).getSchema());
    }

    /** Sorted values make the bounds of pages differ, so that a wrong one loses rows. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "TINYINT",
                "INT",
                "BIGINT",
                "FLOAT",
                "DOUBLE",
                "STRING",
                "DATE",
                "TIMESTAMP(6)",
                "TIMESTAMP(9)",
                "DECIMAL(9, 2)",
                "DECIMAL(26, 3)"
            })
    void paimonsFiltersSkipPagesAndKeepEveryMatch(String type) throws IOException {
        List<Field> fields = TestFiles.numbered("v %s NOT NULL, n BIGINT, s STRING".formatted(type));
        RandomRows data = new RandomRows(2);
        List<Object> sorted = Stream.generate(() -> data.scalar(fields.get(0).type(), 61))
                .limit(20_000)
                .sorted(TestFiles::compare)
                .toList();
        Column[] columns = Column.of(fields);
        for (int row = 0; row < sorted.size(); row++) {
            columns[0].appendObject(sorted.get(row));
            columns[1].appendObject(row);
            columns[2].appendObject(row % 7 == 0 ? null : "row " + row);
        }
        byte[] file = TestFiles.write(fields, columns);
        PredicateBuilder where = new PredicateBuilder(PaimonFiles.rowType(fields));
        Object low = sorted.get(3_000);
        Object high = sorted.get(18_000);

        int fromEnd = assertKeeps(
                fields,
                file,
                where.greaterOrEqual(0, paimon(fields, high)),
                sorted.size(),
                row -> TestFiles.compare(sorted.get(row), high) >= 0);
        assertKeeps(
                fields,
                file,
                where.lessThan(0, paimon(fields, low)),
                sorted.size(),
                row -> TestFiles.compare(sorted.get(row), low) < 0);
        assertKeeps(
                fields,
                file,
                where.equal(0, paimon(fields, high)),
                sorted.size(),
                row -> sorted.get(row).equals(high));
        assertKeeps(fields, file, where.isNull(2), sorted.size(), row -> row % 7 == 0);

        assertThat(fromEnd < sorted.size()).as("skipped pages").isEqualTo(!type.equals("TIMESTAMP(9)"));
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, -0.0, 0.0})
    void paimonsFiltersFindNaNAndBothZeros(double odd) throws IOException {
        List<Field> fields = TestFiles.numbered("v DOUBLE, n BIGINT");
        byte[] file = TestFiles.write(fields, TestFiles.column("DOUBLE", 5.0, odd), TestFiles.column("BIGINT", 0, 1));
        PredicateBuilder where = new PredicateBuilder(PaimonFiles.rowType(fields));

        assertKeeps(fields, file, where.equal(0, odd), 2, row -> row == 1);
        assertKeeps(fields, file, where.notEqual(0, 5.0), 2, row -> row == 1);
        assertKeeps(fields, file, where.greaterThan(0, 9.0), 2, row -> row == 1 && Double.isNaN(odd));
        assertKeeps(fields, file, where.lessThan(0, 0.0), 2, row -> row == 1 && Double.compare(odd, 0.0) < 0);
    }

    /** Stretches of rows that are made up separately give a chunk pages of several encodings, or of nulls alone. */
    @Test
    void bothReadChunksThatChangeFromPageToPage() throws IOException {
        List<Field> fields = TestFiles.numbered("a INT, b BIGINT, c STRING, d DOUBLE, e DECIMAL(9, 2), f BYTES");
        Column[] columns = Column.of(fields);
        RandomRows data = new RandomRows(1);
        for (int distinct : new int[] {3, 0, 5, 50_000, 50_000, 50_000, 0, 1}) {
            for (Column column : columns) {
                Object[] values = Stream.generate(() -> data.scalar(column.type(), 61))
                        .limit(Math.min(distinct, 9_000))
                        .toArray();
                for (int row = 0; row < (distinct == 0 ? 17_000 : 9_000); row++) {
                    column.appendObject(distinct == 0 ? null : values[row % values.length]);
                }
            }
        }
        byte[] file = TestFiles.write(fields, columns);

        List<List<Object>> read = new PaimonFiles(folder, fields).read(file);

        for (int i = 0; i < columns.length; i++) {
            TestFiles.assertSame(read.get(i), columns[i]);
        }
        TestFiles.assertSame(TestFiles.read(file, fields), columns);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 6, 7})
    void paimonSkipsIntoTheMiddleOfPages(int seed) throws IOException {
        RandomRows data = new RandomRows(seed);
        List<Field> fields = new ArrayList<>(data.allTypes());
        Column[] columns = Arrays.copyOf(data.columns(fields, 3_000), fields.size() + 1);
        // Its long values give this column many more pages than the others have.
        Object[] keys = IntStream.range(0, 3_000)
                .mapToObj(row -> "%04d".formatted(row).repeat(200))
                .toArray();
        columns[fields.size()] = TestFiles.column("STRING", keys);
        fields.add(new Field(1_000, "key", DataType.STRING));
        Predicate late = new PredicateBuilder(PaimonFiles.rowType(fields))
                .greaterThan(fields.size() - 1, PaimonFiles.toPaimon(DataType.STRING, "2500"));

        List<List<Object>> read = new PaimonFiles(folder, fields).read(TestFiles.write(fields, columns), late);

        int rows = read.get(0).size();
        assertThat(rows).isBetween(500, 1_500);
        for (int i = 0; i < columns.length; i++) {
            Column tail = Column.of(columns[i].type());
            tail.appendRange(columns[i], 3_000 - rows, 3_000);
            TestFiles.assertSame(read.get(i), tail);
        }
    }

    private static Object paimon(List<Field> fields, Object value) {
        return PaimonFiles.toPaimon(fields.get(0).type(), value);
    }

    /** Returns how many rows Paimon read. */
    private int assertKeeps(List<Field> fields, byte[] file, Predicate filter, int rows, IntPredicate matches)
            throws IOException {
        List<Object> numbers =
                new PaimonFiles(folder, fields).read(file, filter).get(1);
        Set<Object> kept = new HashSet<>(numbers);
        assertThat(IntStream.range(0, rows)
                        .filter(matches)
                        .filter(row -> !kept.contains((long) row))
                        .count())
                .as("rows lost by %s", filter)
                .isZero();
        return numbers.size();
    }
}
