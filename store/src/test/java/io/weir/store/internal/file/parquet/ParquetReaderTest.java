package io.weir.store.internal.file.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.store.api.WeirException;
import io.weir.store.data.Batch;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.internal.option.Compression;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetReaderTest {
    @Test
    void findsColumnsAndMembersByNameAndReadsMissingOnesAsNull() {
        List<Field> stored = TestFiles.numbered("a INT, r ROW<x INT, y STRING>, l ARRAY<ROW<p ARRAY<INT>>>");
        Batch rows = new Batch(stored)
                .add(RowKind.INSERT, 1, List.of(2, "y"), Arrays.asList(List.of(List.of(3, 4)), null))
                .add(RowKind.INSERT, 5, null, List.of());
        List<Field> wanted =
                TestFiles.numbered("l ARRAY<ROW<q INT>>, gone ARRAY<INT>, r ROW<y STRING, z ROW<n INT>>, a INT");

        Column[] read = TestFiles.read(TestFiles.write(stored, rows.columns()), wanted);

        assertThat(TestFiles.values(read[0]))
                .containsExactly(Arrays.asList(Collections.singletonList(null), null), List.of());
        assertThat(TestFiles.values(read[1])).containsExactly(null, null);
        assertThat(TestFiles.values(read[2])).containsExactly(Arrays.asList("y", null), null);
        assertThat(TestFiles.values(read[3])).containsExactly(1, 5);
    }

    /** Paimon and Weir end pages between rows, but files that were migrated into a table need not. */
    @Test
    void joinsAListThatSpansPages() {
        List<Field> fields = TestFiles.numbered("v ARRAY<INT NOT NULL> NOT NULL");
        ByteSink file = new ByteSink();
        file.writeLittleEndian(Footer.MAGIC, 4);
        int[][] repetitions = {{0, 0, 1}, {1, 1}, {1, 0}};
        int entries = 0;
        for (int[] levels : repetitions) {
            writeListPage(levels, entries, file);
            entries += levels.length;
        }
        ColumnMetaData chunk = new ColumnMetaData(
                Type.INT32,
                List.of(Encoding.PLAIN),
                List.of("v", "list", "element"),
                CompressionCodec.UNCOMPRESSED,
                entries,
                file.size() - 4,
                file.size() - 4,
                4);
        RowGroup rowGroup = new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), file.size() - 4, 3);
        Footer.write(SchemaElements.of(fields), List.of(rowGroup), file);

        assertThat(TestFiles.values(TestFiles.read(Arrays.copyOf(file.bytes(), file.size()), fields)[0]))
                .containsExactly(List.of(0), List.of(1, 2, 3, 4, 5), List.of(6));
    }

    private static void writeListPage(int[] repetitions, int firstValue, ByteSink file) {
        int count = repetitions.length;
        ByteSink page = new ByteSink();
        page.writeLittleEndian(2, 4);
        Rle.encode(repetitions, count, 1, page);
        page.writeLittleEndian(2, 4);
        Rle.writeRun(1, count, 1, page);
        IntStream.range(0, count).forEach(i -> page.writeLittleEndian(firstValue + i, 4));
        PageHeader header = new PageHeader(PageType.DATA_PAGE, page.size(), page.size())
                .setData_page_header(new DataPageHeader(count, Encoding.PLAIN, Encoding.RLE, Encoding.RLE));
        file.writeStructure(out -> Util.writePageHeader(header, out));
        file.write(page.bytes(), 0, page.size());
    }

    @Test
    void countsRowsWhenNoColumnIsWanted() {
        byte[] file = TestFiles.write(TestFiles.numbered("v INT"), TestFiles.column("INT", 1, 2, 3));
        try (ParquetReader reader = TestFiles.open(file, List.of())) {
            assertThat(IntStream.range(0, 3).map(i -> reader.read(new Column[0], 2)))
                    .containsExactly(2, 1, 0);
        }
    }

    /** Repeated values are a few bytes of ids in the file, and distinct ones a page each. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsCallsSmallWhenRowsAreHuge(boolean repeated) {
        RandomRows data = new RandomRows(0);
        List<Field> fields = TestFiles.numbered("v ARRAY<BYTES>");
        byte[] same = data.bytes(5_000);
        Column column = Column.of(fields.get(0).type());
        for (int row = 0; row < 40; row++) {
            column.appendObject(Stream.generate(() -> repeated ? same : data.bytes(5_000))
                    .limit(100)
                    .toList());
        }
        Column[] into = Column.of(fields);
        List<Object> read = new ArrayList<>();

        try (ParquetReader reader = TestFiles.open(TestFiles.write(fields, column), fields)) {
            while (reader.read(into, 8_192) > 0) {
                assertThat(into[0].usedBytes()).isLessThan(5 << 20);
                read.addAll(TestFiles.values(into[0]));
                into[0].clear();
            }
        }

        TestFiles.assertSame(read, column);
    }

    @Test
    void readsARowLargerThanACall() {
        List<Field> fields = TestFiles.numbered("v BYTES");
        Column[] columns = {TestFiles.column("BYTES", new byte[1], new RandomRows(0).bytes(9 << 20), null)};

        TestFiles.assertSame(TestFiles.read(TestFiles.write(fields, columns), fields), columns);
    }

    @Test
    void fetchesPagesRatherThanRowGroups() {
        RandomRows data = new RandomRows(0);
        List<Field> fields = TestFiles.numbered("v BYTES");
        Column[] columns = {
            TestFiles.column(
                    "BYTES",
                    Stream.generate(() -> data.bytes(100)).limit(50_000).toArray())
        };
        MemoryFiles storage = new MemoryFiles();
        long size = TestFiles.write(storage, fields, columns, ParquetConfig.DEFAULT, data.random())
                .size();

        try (ParquetReader reader = new ParquetReader(storage, TestFiles.PATH, size, fields)) {
            assertThat(reader.read(Column.of(fields), 100)).isEqualTo(100);
        }

        assertThat(size).isGreaterThan(5_000_000);
        assertThat(storage.reads).isLessThanOrEqualTo(3);
        assertThat(storage.largestRead).isLessThan(600_000);
        assertThat(storage.open).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BIGINT, INT",
                "TIMESTAMP(3), TIMESTAMP(6)",
                "DECIMAL(5,1), DECIMAL(5,2)",
                "INT, ARRAY<INT>",
                "ARRAY<INT>, INT",
                "INT, ROW<x INT>"
            })
    void refusesAColumnOfAnotherType(String storedAndWanted) {
        String[] types = storedAndWanted.split(", ");
        byte[] file = TestFiles.write(TestFiles.numbered("v " + types[0]), TestFiles.column(types[0]));

        assertThatThrownBy(() -> TestFiles.open(file, TestFiles.numbered("v " + types[1])))
                .hasMessageContainingAll(TestFiles.PATH, "column v")
                .extracting("kind")
                .isEqualTo(WeirException.Kind.UNSUPPORTED);
    }

    @Test
    void namesACodecThatItLacks() {
        List<Field> fields = TestFiles.numbered("v INT");
        byte[] file = TestFiles.write(fields, TestFiles.column("INT", 1));
        FileMetaData footer = TestFiles.footer(file);
        footer.getRow_groups().get(0).getColumns().get(0).getMeta_data().setCodec(CompressionCodec.BROTLI);
        ByteSink relabelled = new ByteSink();
        relabelled.write(file, 0, file.length);
        Footer.write(footer.getSchema(), footer.getRow_groups(), relabelled);

        assertThatThrownBy(() -> TestFiles.read(Arrays.copyOf(relabelled.bytes(), relabelled.size()), fields))
                .hasMessageContainingAll(TestFiles.PATH, "BROTLI")
                .extracting("kind")
                .isEqualTo(WeirException.Kind.UNSUPPORTED);
    }

    /** A flip may fall in bytes that this reader does not use, but it never changes the rows. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void noticesEveryFlippedBitThatMatters(int compression) {
        List<Field> fields = TestFiles.numbered("n BIGINT, s STRING, kind INT NOT NULL, l ARRAY<BOOLEAN>");
        Batch rows = new Batch(fields);
        for (int row = 0; row < 70; row++) {
            rows.add(RowKind.INSERT, row * row, row % 9 == 0 ? null : "s" + row, row % 3, List.of(row % 2 == 0));
        }
        MemoryFiles storage = new MemoryFiles();
        ParquetConfig config = new ParquetConfig(compression == 0 ? Compression.NONE : Compression.ZSTD, 1, 1 << 20);
        TestFiles.write(storage, fields, rows.columns(), config, new Random(0));
        byte[] file = storage.files.get(TestFiles.PATH);
        int noticed = 0;
        for (int bit = 0; bit < 8 * file.length; bit++) {
            byte[] damaged = file.clone();
            damaged[bit / 8] ^= (byte) (1 << (bit % 8));
            try {
                TestFiles.assertSame(TestFiles.read(damaged, fields), rows.columns());
            } catch (WeirException e) {
                assertThat(e.getMessage()).contains(TestFiles.PATH);
                assertThat(e.kind()).as("bit %s: %s", bit, e.getMessage()).isEqualTo(WeirException.Kind.CORRUPT);
                noticed++;
            }
        }
        assertThat(noticed).isGreaterThan(6 * file.length);
    }

    /** The reads are of the footer, of a page's header and of the rest of that page. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void doesNotTakeAStorageFailureForDamage(int failingRead) {
        List<Field> fields = TestFiles.numbered("v BYTES");
        byte[] file = TestFiles.write(fields, TestFiles.column("BYTES", (Object) new RandomRows(0).bytes(1 << 20)));
        MemoryFiles storage = new MemoryFiles();
        storage.put(TestFiles.PATH, file);
        storage.failingRead = failingRead;

        assertThatThrownBy(() -> {
                    try (ParquetReader reader = new ParquetReader(storage, TestFiles.PATH, file.length, fields)) {
                        reader.read(Column.of(fields), 1);
                    }
                })
                .extracting("kind")
                .isEqualTo(WeirException.Kind.UNAVAILABLE);
        assertThat(storage.open).isZero();
    }

    @Test
    void reportsACutFileAndClosesIt() {
        List<Field> fields = TestFiles.numbered("v INT");
        byte[] file = TestFiles.write(fields, TestFiles.column("INT", 1));
        MemoryFiles storage = new MemoryFiles();
        storage.put(TestFiles.PATH, file);
        for (int size = 0; size < file.length; size++) {
            int cut = size;
            assertThatThrownBy(() -> new ParquetReader(storage, TestFiles.PATH, cut, fields))
                    .hasMessageContainingAll(TestFiles.PATH, "damaged")
                    .extracting("kind")
                    .isEqualTo(WeirException.Kind.CORRUPT);
        }
        assertThat(storage.open).isZero();
    }
}
