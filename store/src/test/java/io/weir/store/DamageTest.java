package io.weir.store;

import static io.weir.store.api.WeirException.Kind.CORRUPT;
import static io.weir.store.api.WeirException.Kind.UNAVAILABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.Env;
import io.weir.store.api.Offset;
import io.weir.store.api.Sharing;
import io.weir.store.api.Storage;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WeirException;
import io.weir.store.api.WriteSession;
import io.weir.store.testing.Checks;
import io.weir.store.testing.Design;
import io.weir.store.testing.MemoryStorage;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Sandbox;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A damaged file is an error that names it, or else changes nothing. */
class DamageTest {
    private static final Design DESIGN =
            Design.of(Design.Kind.DEDUPLICATE_LOOKUP, "id BIGINT, v STRING").with("dynamic-bucket.initial-buckets=1");
    private static final String SNAPSHOTS = "db.db/t/snapshot/snapshot-";

    private final MemoryStorage intact = new MemoryStorage();

    @TempDir
    Path folder;

    private Sandbox sandbox;
    private int caches;

    /** Two commits of the owner, and one that another task has staged. */
    @BeforeEach
    void write() {
        sandbox = new Sandbox(folder);
        try (Warehouse warehouse = open(intact)) {
            Table table = Sandbox.create(warehouse, DESIGN);
            commit(warehouse, table, "a"::equals, "a", rows(0, 20, "first"));
            commit(warehouse, table, "a"::equals, "a", rows(10, 30, "second"));
            commit(warehouse, table, "b"::equals, "b", rows(25, 35, "staged"));
        }
    }

    @Test
    void everyKindOfFileIsChecked() {
        List<List<Row>> expected = use(intact.fork());
        Random random = new Random(1);
        Set<String> checked = new TreeSet<>();
        for (String path : intact.paths()) {
            byte[] bytes = intact.read(path).orElseThrow();
            if (!isNoticed(path, Arrays.copyOf(bytes, bytes.length - 1), expected)) {
                continue; // A hint, or a file that only older snapshots need.
            }
            assertThat(isNoticed(path, new byte[0], expected)).as(path).isTrue();
            for (int i = 0; i < 6; i++) {
                byte[] flipped = bytes.clone();
                flipped[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(7));
                if (isNoticed(path, flipped, expected)) {
                    checked.add(name(path).replaceFirst("-([0-9a-f]{8}-.*|\\d+)$", ""));
                }
            }
        }
        assertThat(checked)
                .contains("schema", "snapshot", "manifest-list", "manifest", "index-manifest")
                .contains("data", "changelog", "index", "batch");
    }

    @Test
    void damageThatLeavesAFileWellFormedIsNoticed() {
        List<List<Row>> expected = use(intact.fork());
        Map<String, byte[]> damaged = Map.of(
                "db.db/t/schema/schema-0",
                replaced("db.db/t/schema/schema-0", "\"v\"", "\"w\""),
                SNAPSHOTS + 3,
                replaced(SNAPSHOTS + 3, "[1,", "[7,"),
                SNAPSHOTS + 1,
                intact.read(SNAPSHOTS + 2).orElseThrow());

        damaged.forEach((path, bytes) ->
                assertThat(isNoticed(path, bytes, expected)).as(path).isTrue());
        assertThat(intact.paths())
                .filteredOn(path ->
                        name(path).startsWith("manifest-") && !name(path).startsWith("manifest-list"))
                .isNotEmpty()
                .allMatch(path -> isNoticed(path, replaced(path, "_VALUE_STATS_COLS", "_VALUE_STATS_COLT"), expected));
    }

    @Test
    void aDamagedCacheIsBuiltAgain() throws IOException {
        List<List<Row>> expected = use(intact.fork());
        Path cache = folder.resolve("kept");
        use(Weir.open(intact.fork(), sandbox.env().withCacheDir(cache)));

        assertThat(Sandbox.files(cache)).isNotEmpty();
        for (Path file : Sandbox.files(cache)) {
            byte[] bytes = Files.readAllBytes(file);
            bytes[bytes.length / 3] ^= 1;
            Files.write(file, bytes);
        }
        assertThat(use(Weir.open(intact.fork(), sandbox.env().withCacheDir(cache))))
                .isEqualTo(expected);
    }

    @Test
    void aCacheThatCannotBeWrittenFailsTheWriterAndLosesNothing() throws IOException {
        List<List<Row>> expected = use(intact.fork());
        Path blocked = Files.createFile(folder.resolve("blocked")).resolve("cache");
        Env env = sandbox.env().withCacheDir(blocked);

        Checks.assertFails(UNAVAILABLE, () -> use(Weir.open(intact, env))).hasMessageContaining(blocked.toString());
        assertThat(use(intact)).isEqualTo(expected);
    }

    @Test
    void aHashIndexLargerThanItsBufferKeepsEveryKeyInItsBucket() {
        try (Warehouse warehouse = open(new MemoryStorage())) {
            Table table = Sandbox.create(warehouse, DESIGN.with("dynamic-bucket.target-row-num=18000"));
            Sandbox.commit(warehouse, table, rows(0, 17_000, "old"));
            Sandbox.commit(warehouse, table, rows(17_000, 19_000, "old"));
            Sandbox.commit(warehouse, table, rows(0, 19_000, "new"));

            Rows.assertSame("rows", Rows.scan(table), rows(0, 19_000, "new"));
        }
    }

    private boolean isNoticed(String path, byte[] damaged, List<List<Row>> expected) {
        MemoryStorage storage = intact.fork();
        storage.put(path, damaged);
        try {
            assertThat(use(storage)).as("what is read despite %s", path).isEqualTo(expected);
            return false;
        } catch (WeirException e) {
            assertThat(e.kind()).as("the kind of: %s", e).isEqualTo(CORRUPT);
            assertThat(e).hasMessageContaining(name(path));
            return true;
        }
    }

    private List<List<Row>> use(Storage storage) {
        return use(open(storage));
    }

    /** Reads the table and its changes, before and after a commit that also applies the staged rows. */
    private static List<List<Row>> use(Warehouse opened) {
        try (Warehouse warehouse = opened) {
            Table table = warehouse.table(Sandbox.TABLE);
            List<List<Row>> seen = new ArrayList<>(List.of(Rows.scan(table), Rows.changes(table, 1, 3)));
            commit(warehouse, table, partition -> true, "a", rows(15, 40, "last"));
            seen.add(Rows.scan(table));
            seen.add(Rows.changes(table, 4, 4));
            return seen;
        }
    }

    private static void commit(Warehouse warehouse, Table table, Predicate<String> holds, String from, List<Row> rows) {
        try (WriteSession session = warehouse.session(Sandbox.MEMORY)) {
            var progress = table.progress("source");
            long next = progress.offsets().getOrDefault(from, new Offset(0, -1)).next() + 1;
            TableWriter writer = session.writer(table, progress, new Sharing(holds, Duration.ofDays(1)));
            writer.write(Rows.batch(table, rows));
            Checks.committed(writer.commit(Map.of(from, new Offset(next, -1))));
        }
    }

    /** With an empty cache, which would otherwise stand in for damaged files. */
    private Warehouse open(Storage storage) {
        return Weir.open(storage, sandbox.env().withCacheDir(folder.resolve("cache-" + caches++)));
    }

    private byte[] replaced(String path, String from, String to) {
        String text = new String(intact.read(path).orElseThrow(), StandardCharsets.ISO_8859_1);
        assertThat(text).contains(from);
        return text.replace(from, to).getBytes(StandardCharsets.ISO_8859_1);
    }

    private static List<Row> rows(long from, long to, String value) {
        return LongStream.range(from, to).mapToObj(id -> Row.insert(id, value)).toList();
    }

    private static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
