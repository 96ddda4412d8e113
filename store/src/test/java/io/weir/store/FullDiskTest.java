package io.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Offset;
import io.weir.store.api.Outcome;
import io.weir.store.api.Storage;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import io.weir.store.api.WriteSession;
import io.weir.store.testing.Design;
import io.weir.store.testing.MemoryStorage;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The warehouse fills up at one point after another of a commit. Reads and deletes go on working, as on a real disk. */
class FullDiskTest {
    private static final List<Row> ROWS =
            LongStream.range(0, 100).mapToObj(id -> Row.insert(id, "v" + id)).toList();

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "DEDUPLICATE_LOOKUP"})
    void aCommitIsWholeOrAbsentAndCanBeMadeOnceThereIsRoom(Design.Kind kind, @TempDir Path folder) {
        Sandbox sandbox = new Sandbox(folder);
        int failures = 0;
        for (long room = 0; room == 400L * failures; room += 400) {
            Disk disk = new Disk();
            try (Warehouse warehouse = Weir.open(disk, sandbox.env())) {
                Table table = Sandbox.create(warehouse, Design.of(kind, "id BIGINT, v STRING"));
                assertThat(commit(warehouse, table, 0, 50)).isTrue();

                disk.room = room;
                if (!commit(warehouse, table, 50, 100)) {
                    failures++;
                    Rows.assertSame("rows on a full disk", Rows.scan(table), ROWS.subList(0, 50));
                    assertThat(table.progress("source").offsets()).containsEntry("p", new Offset(50, -1));
                    disk.room = Long.MAX_VALUE;
                    assertThat(commit(warehouse, table, 50, 100)).isTrue();
                }
                Rows.assertSame("rows", Rows.scan(table), ROWS);
            }
        }
        assertThat(failures).isGreaterThan(5);
    }

    private static boolean commit(Warehouse warehouse, Table table, int from, int to) {
        try (WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            TableWriter writer = session.writer(table, table.progress("source"));
            writer.write(Rows.batch(table, ROWS.subList(from, to)));
            return writer.commit(Map.of("p", new Offset(to, -1))) instanceof Outcome.Committed;
        } catch (WeirException e) {
            assertThat(e).hasMessageContaining("No space");
            return false;
        }
    }

    private static final class Disk implements Storage {
        private final Storage files = new MemoryStorage();
        private long room = Long.MAX_VALUE;

        private void take(long bytes) {
            room -= bytes;
            if (room < 0) {
                throw new WeirException(WeirException.Kind.UNAVAILABLE, "No space left on device");
            }
        }

        @Override
        public Output create(String path) {
            Output output = files.create(path);
            return new Output() {
                @Override
                public void write(byte[] bytes, int offset, int length) {
                    take(length);
                    output.write(bytes, offset, length);
                }

                @Override
                public void finish() {
                    output.finish();
                }

                @Override
                public void close() {
                    output.close();
                }
            };
        }

        @Override
        public boolean putIfAbsent(String path, byte[] bytes) {
            take(bytes.length);
            return files.putIfAbsent(path, bytes);
        }

        @Override
        public void put(String path, byte[] bytes) {
            take(bytes.length);
            files.put(path, bytes);
        }

        @Override
        public String location() {
            return files.location();
        }

        @Override
        public Optional<byte[]> read(String path) {
            return files.read(path);
        }

        @Override
        public Input open(String path, long size) {
            return files.open(path, size);
        }

        @Override
        public void copy(String from, String to) {
            files.copy(from, to);
        }

        @Override
        public List<Entry> list(String folder) {
            return files.list(folder);
        }

        @Override
        public void delete(List<String> paths) {
            files.delete(paths);
        }

        @Override
        public void close() {}
    }
}
