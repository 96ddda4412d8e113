package io.weir.store.internal.lookup;

import io.weir.store.data.BytesColumn;
import io.weir.store.data.Column;
import io.weir.store.data.Field;
import io.weir.store.internal.file.DataFile;
import io.weir.store.internal.file.format.RowHint;
import io.weir.store.internal.filter.Condition;
import io.weir.store.internal.key.SortKeys;
import io.weir.store.internal.merge.Records;
import io.weir.store.internal.merge.Run;
import io.weir.store.internal.meta.BucketId;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import io.weir.store.internal.read.BucketReader;
import io.weir.store.internal.read.FileRun;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a data file back to index it, whole or in part. Thread-safe. */
final class IndexSource {
    private final TableDir dir;
    private final BucketId bucket;
    private final DataFile file;
    private final IndexFolder.Content content;
    private final TableSchema schema;
    private final List<Field> fields;

    IndexSource(TableDir dir, BucketId bucket, DataFile file, IndexFolder.Content content) {
        this.dir = dir;
        this.bucket = bucket;
        this.file = file.with(null);
        this.content = content;
        // The time column may have been named only after the file was written.
        schema = content == IndexFolder.Content.TIMES
                ? dir.schemas().latest()
                : dir.schemas().get(file.schemaId());
        fields = indexedFields();
    }

    /** Builds the file's index in the cache folder, and opens it. Empty if told to stop. */
    Optional<KeyIndex> build(BooleanSupplier stops) {
        Records records = Records.borrow(fields);
        try (IndexFolder.Builder builder = new IndexFolder(dir).build(content, schema);
                Run run = open(RowHint.ALL)) {
            while (!stops.getAsBoolean()) {
                if (!run.next(records)) {
                    records.giveBack();
                    return Optional.of(builder.finishAndOpen(file));
                }
                builder.write(records);
            }
            return Optional.empty();
        }
    }

    /** An index of just these keys, from the pages that may hold them.  Empty if told to stop. */
    Optional<KeyIndex> excerpt(BytesColumn keys, int[] rows, BooleanSupplier stops) {
        Column[] values = Column.of(schema.keyFields());
        IntStream.of(rows).forEach(row -> SortKeys.decode(keys, row, values));
        Deque<byte[]> wanted = IntStream.of(rows)
                .mapToObj(row -> SortKeys.copy(keys, row))
                .sorted(Arrays::compareUnsigned)
                .collect(Collectors.toCollection(ArrayDeque::new));

        Path folder = dir.env().cacheDir();
        Records records = new Records(fields);
        try (FileChannel channel = LocalFiles.openNameless(folder);
                FileRun run = open(new RowHint(Condition.among(schema.keyFields(), values), null))) {
            KeyIndexWriter writer = new KeyIndexWriter(channel, content, IndexFolder.timeField(schema));
            while (!stops.getAsBoolean()) {
                if (!run.next(records)) {
                    writer.finish();
                    return Optional.of(KeyIndex.mapNew(channel, channel.size()));
                }
                for (int row = 0; row < records.size(); row++) {
                    if (advanceTo(records.keys(), row, wanted)) {
                        writer.write(records, row, row + 1, Math.toIntExact(run.position() + row));
                    }
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw LocalFiles.failure(folder, e);
        }
    }

    /** Drops the wanted keys below this one, and says whether it is the next. */
    private static boolean advanceTo(BytesColumn keys, int row, Deque<byte[]> wanted) {
        while (!wanted.isEmpty() && SortKeys.compare(keys, row, wanted.getFirst()) > 0) {
            wanted.removeFirst();
        }
        return !wanted.isEmpty() && SortKeys.compare(keys, row, wanted.getFirst()) == 0;
    }

    private FileRun open(RowHint hint) {
        return new BucketReader(dir, schema, bucket, Map.of(file.name(), hint)).run(List.of(file), fields);
    }

    private List<Field> indexedFields() {
        if (content == IndexFolder.Content.TIMES) {
            Field time = schema.schema().field(IndexFolder.timeField(schema));
            return Stream.concat(schema.keyFields().stream(), Stream.of(time))
                    .distinct()
                    .toList();
        }
        return content == IndexFolder.Content.ROWS ? schema.schema().fields() : schema.keyFields();
    }
}
