package io.weir.store.internal;

import io.weir.store.api.Env;
import io.weir.store.data.Schema;
import io.weir.store.internal.fs.LocalStorage;
import io.weir.store.internal.meta.TableDir;
import io.weir.store.internal.meta.TableSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.ReadBuilder;

/** One table's folder, as both Paimon and Weir's metadata layer see it. */
public record PaimonFolder(Path path) {
    /** Weir writes the schema. */
    public PaimonFolder create(Schema schema, String... options) {
        TableDir.create(
                new LocalStorage(path), Env.system(), "", "t", TableSchema.define(schema, FakeTable.options(options)));
        return this;
    }

    public TableDir dir() {
        return TableDir.open(new LocalStorage(path), Env.system(), "", "t").orElseThrow();
    }

    public FileStoreTable table() {
        return FileStoreTableFactory.create(LocalFileIO.create(), location());
    }

    public SchemaManager schemaManager() {
        return table().schemaManager();
    }

    public org.apache.paimon.fs.Path location() {
        return new org.apache.paimon.fs.Path(path.toString());
    }

    /** Paimon commits the rows, all to bucket 0 if buckets are dynamic. */
    public void write(GenericRow... rows) throws Exception {
        write(Map.of(), rows);
    }

    public void write(Map<String, String> options, GenericRow... rows) throws Exception {
        FileStoreTable table = table().copy(options);
        BatchWriteBuilder builder = table.newBatchWriteBuilder();
        try (BatchTableWrite write = builder.newWrite();
                BatchTableCommit commit = builder.newCommit()) {
            for (GenericRow row : rows) {
                if (table.bucketMode() == BucketMode.HASH_DYNAMIC) {
                    write.write(row, 0);
                } else {
                    write.write(row);
                }
            }
            commit.commit(write.prepareCommit());
        }
    }

    /** What Paimon reads, skipping the manifests and files that the filters rule out. */
    public List<InternalRow> read(Predicate... filters) throws IOException {
        FileStoreTable table = table();
        ReadBuilder builder = table.newReadBuilder().withFilter(List.of(filters));
        InternalRowSerializer serializer = new InternalRowSerializer(table.rowType());
        List<InternalRow> rows = new ArrayList<>();
        builder.newRead()
                .executeFilter()
                .createReader(builder.newScan().plan())
                .forEachRemaining(row -> rows.add(serializer.copy(row)));
        return rows;
    }

    /** The paths of all files, relative to the folder. */
    public List<String> files() throws IOException {
        try (Stream<Path> all = Files.walk(path)) {
            return all.filter(Files::isRegularFile)
                    .map(file -> path.relativize(file).toString())
                    .sorted()
                    .toList();
        }
    }

    public PaimonFolder copyTo(Path target) throws IOException {
        for (String file : files()) {
            Files.createDirectories(target.resolve(file).getParent());
            Files.copy(path.resolve(file), target.resolve(file));
        }
        return new PaimonFolder(target);
    }
}
