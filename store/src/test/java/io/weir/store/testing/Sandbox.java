package io.weir.store.testing;

import io.weir.store.Weir;
import io.weir.store.api.Env;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Storage;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A warehouse and a cache in a test's folder, with seeded file names and background work that waits for the test. */
public final class Sandbox {
    public static final String TABLE = "db.t";
    public static final long MEMORY = 16 << 20;

    private final Path folder;
    private final Random names = new Random(0);
    private final SteppedExecutor executor = new SteppedExecutor();

    public Sandbox(Path folder) {
        this.folder = folder;
    }

    /** With the warehouse's own threads. */
    public Env threadedEnv() {
        return Env.system()
                .withRandom(Seeds.random(names.nextLong()))
                .withSleeper(duration -> {})
                .withCacheDir(cache());
    }

    public Env env() {
        return threadedEnv().withExecutor(executor);
    }

    public Storage storage() {
        return Weir.storage(folder.resolve("warehouse").toString());
    }

    public Warehouse open() {
        return Weir.open(storage(), env());
    }

    public SteppedExecutor executor() {
        return executor;
    }

    public Path cache() {
        return folder.resolve("cache");
    }

    public Path tableFolder() {
        return folder.resolve("warehouse/db.db/t");
    }

    /** The table {@link #TABLE}, through Paimon. */
    public PaimonTable paimon() {
        return new PaimonTable(tableFolder(), folder.resolve("paimon"));
    }

    public static Table create(Warehouse warehouse, Design design) {
        return warehouse.create(TABLE, design.schema(), design.options());
    }

    /** One commit by a writer that is then closed. */
    public static Snapshot commit(Warehouse warehouse, Table table, List<Row> rows) {
        try (WriteSession session = warehouse.session(MEMORY)) {
            TableWriter writer = session.writer(table);
            writer.write(Rows.batch(table, rows));
            return Checks.committed(writer.commit(Map.of()));
        }
    }

    /** All files below a folder, which need not exist. */
    public static List<Path> files(Path below) {
        if (!Files.exists(below)) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(below)) {
            return paths.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
