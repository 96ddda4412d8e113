package io.weir.store.internal.file.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Storage;
import io.weir.store.data.Column;
import io.weir.store.data.DataType;
import io.weir.store.data.Field;
import io.weir.store.internal.file.format.Written;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.roaringbitmap.RoaringBitmap;

/** Writes and reads whole files, and compares their content. */
final class TestFiles {
    static final String PATH = "bucket-0/data-1.parquet";

    private TestFiles() {}

    static List<Field> numbered(String declarations) {
        List<Field> fields = Field.parseAll(declarations);
        return IntStream.range(0, fields.size())
                .mapToObj(i -> new Field(i, fields.get(i).name(), fields.get(i).type()))
                .toList();
    }

    static Column column(String type, Object... values) {
        Column column = Column.of(DataType.parse(type));
        Arrays.stream(values).forEach(column::appendObject);
        return column;
    }

    static byte[] write(List<Field> fields, Column... columns) {
        MemoryFiles storage = new MemoryFiles();
        write(storage, fields, columns, ParquetConfig.DEFAULT, new Random(0));
        return storage.files.get(PATH);
    }

    /** Writes in calls of random sizes. */
    static Written write(Storage storage, List<Field> fields, Column[] columns, ParquetConfig config, Random random) {
        try (ParquetWriter writer = new ParquetWriter(storage, PATH, fields, config)) {
            for (int from = 0; from < columns[0].size(); ) {
                int to = Math.min(columns[0].size(), from + 1 + random.nextInt(1 << random.nextInt(14)));
                writer.write(columns, from, to);
                from = to;
            }
            return writer.finish();
        }
    }

    static ParquetReader open(byte[] file, List<Field> wanted) {
        MemoryFiles storage = new MemoryFiles();
        storage.put(PATH, file);
        return new ParquetReader(storage, PATH, file.length, wanted);
    }

    /** Reads in calls of random sizes. */
    static Column[] read(byte[] file, List<Field> wanted) {
        Random random = new Random(file.length);
        Column[] columns = Column.of(wanted);
        try (ParquetReader reader = open(file, wanted)) {
            int rows;
            do {
                int limit = 1 + random.nextInt(1 << random.nextInt(14));
                rows = reader.read(columns, limit);
                assertThat(rows).isLessThanOrEqualTo(limit);
            } while (rows > 0);
        }
        return columns;
    }

    /** Checks a read that leaves out single rows, long stretches or nearly all. */
    static void assertLeavesOut(byte[] file, List<Field> fields, Column[] all, Random random) {
        RoaringBitmap deleted = new RoaringBitmap();
        Column[] expected = Column.of(fields);
        int longestKept = 1 << random.nextInt(12);
        int longestDeleted = 1 << random.nextInt(12);
        for (int row = 0; row < all[0].size(); ) {
            int gap = Math.min(all[0].size(), row + random.nextInt(longestKept + 1));
            for (int i = 0; i < all.length; i++) {
                expected[i].appendRange(all[i], row, gap);
            }
            row = Math.min(all[0].size(), gap + 1 + random.nextInt(longestDeleted));
            deleted.add((long) gap, row);
        }
        Column[] columns = Column.of(fields);
        long leftOut = 0;
        try (ParquetReader reader = open(file, fields)) {
            assertThat(reader.leaveOut(deleted)).isTrue();
            while (reader.read(columns, 1 + random.nextInt(1 << random.nextInt(14))) > 0) {
                leftOut += reader.skip();
            }
            leftOut += reader.skip();
        }
        assertSame(columns, expected);
        assertThat(leftOut).isEqualTo(deleted.getLongCardinality());
    }

    static FileMetaData footer(byte[] file) {
        int length = Words.getInt(file, file.length - 8);
        try {
            return Util.readFileMetaData(new ByteArrayInputStream(file, file.length - 8 - length, length));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void assertSame(Column[] actual, Column[] expected) {
        for (int i = 0; i < expected.length; i++) {
            assertSame(values(actual[i]), expected[i]);
        }
    }

    /** Names the first row that differs, since whole columns are too long to print. */
    static void assertSame(List<Object> actual, Column expected) {
        assertThat(actual.size()).as("rows of %s", expected.type()).isEqualTo(expected.size());
        for (int row = 0; row < expected.size(); row++) {
            Object wanted = comparable(expected.get(row));
            if (!Objects.equals(actual.get(row), wanted)) {
                assertThat(actual.get(row))
                        .as("row %s of %s", row, expected.type())
                        .isEqualTo(wanted);
            }
        }
    }

    static List<Object> values(Column column) {
        return IntStream.range(0, column.size())
                .mapToObj(row -> comparable(column.get(row)))
                .toList();
    }

    /** The value with binary in hex and maps as lists of pairs, so that {@code equals} sees content and order. */
    static Object comparable(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> comparable(Arrays.asList(entry.getKey(), entry.getValue())))
                    .toList();
        }
        if (value instanceof List<?> list) {
            return list.stream().map(TestFiles::comparable).toList();
        }
        return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
    }

    /** Key order, on what {@link Column#get} returns. */
    @SuppressWarnings("unchecked") // Both values come from one column.
    static int compare(Object left, Object right) {
        if (left instanceof String text) {
            return compare(text.getBytes(StandardCharsets.UTF_8), ((String) right).getBytes(StandardCharsets.UTF_8));
        }
        return left instanceof byte[] bytes
                ? Arrays.compareUnsigned(bytes, (byte[]) right)
                : ((Comparable<Object>) left).compareTo(right);
    }
}
