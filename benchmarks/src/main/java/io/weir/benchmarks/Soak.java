package io.weir.benchmarks;

import io.weir.store.Weir;
import io.weir.store.api.At;
import io.weir.store.api.BucketStats;
import io.weir.store.api.Env;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes far more distinct clicks than the heap could index, and checks that the table looks after itself. */
final class Soak {
    private static final int COMMITS = 100;
    private static final int RETAINED_SNAPSHOTS = 20;
    private static final int STOP_TRIGGER = 8;
    private static final int ROWS_PER_BUCKET = 2_000_000;

    private long checksum;

    private Soak() {}

    /** Has {@code runner} write the table, then has Paimon look for files that should be gone. Returns a summary. */
    static String run(Trial.Runner runner, double scale, Path folder) throws Exception {
        Folders.delete(folder);
        Measurement result = runner.run(new Trial(Trial.Task.SOAK, Side.WEIR, Workload.CLICKS_COLD, scale, folder));
        List<String> unused = PaimonEngine.unusedFiles(Trial.warehouse(folder));
        if (!unused.isEmpty()) {
            throw new CheckFailure(
                    "%s files belong to no retained snapshot, such as %s.".formatted(unused.size(), unused.get(0)));
        }
        Folders.delete(folder);
        return String.format(
                Locale.ROOT,
                "soak passed: %s in %.0f s, at %.2f CPU s/M with the making of the input",
                result.digest(),
                result.cost().wallSeconds(),
                result.cpuPerMillion());
    }

    static Measurement write(Path warehouse, Path cache, double scale) throws IOException {
        try (Warehouse opened = Weir.open(warehouse.toString(), Env.system().withCacheDir(cache))) {
            Schema schema = new Schema(Shape.CLICK.fields(), List.of(Shape.CLICK.keyColumn()), List.of());
            Table table = opened.create(WeirEngine.TABLE, schema, options(scale));
            Cost start = Cost.soFar();
            Digest written = new Soak().writeClicks(opened, table, Workload.eventsPerCommit(scale));
            Cost cost = Cost.soFar().minus(start);
            requireExpired(table);
            Digest read = WeirEngine.digest(table);
            if (!read.equals(written)) {
                throw new CheckFailure("The table has %s, not %s.".formatted(read, written));
            }
            return new Measurement(cost, written.rows(), read);
        }
    }

    /** At scale 1, the last two are the defaults. */
    private static Map<String, String> options(double scale) {
        return Map.of(
                "merge-engine", "first-row",
                "changelog-producer", "lookup",
                "snapshot.num-retained.max", Integer.toString(RETAINED_SNAPSHOTS),
                "num-sorted-run.stop-trigger", Integer.toString(STOP_TRIGGER),
                "dynamic-bucket.target-row-num", Long.toString(Math.round(ROWS_PER_BUCKET * scale)));
    }

    private Digest writeClicks(Warehouse warehouse, Table table, int perCommit) {
        Events clicks = Events.unique(Shape.CLICK);
        try (WriteSession session = warehouse.session(Engine.WRITE_BUFFER_BYTES)) {
            TableWriter writer = session.writer(table);
            for (int commit = 0; commit < COMMITS; commit++) {
                clicks.next(perCommit, batch -> {
                    checksum += WeirEngine.checksum(batch);
                    writer.write(batch);
                });
                long id = WeirEngine.requireCommitted(writer.commit(Map.of()))
                        .snapshot()
                        .id();
                requireWithinStopTrigger(table, id);
            }
            writer.awaitUpkeep();
        }
        return new Digest((long) COMMITS * perCommit, checksum);
    }

    private static void requireWithinStopTrigger(Table table, long snapshot) {
        for (BucketStats bucket : table.buckets(new At.SnapshotId(snapshot))) {
            if (bucket.sortedRuns() > STOP_TRIGGER) {
                throw new CheckFailure("In snapshot %s, bucket %s has %s sorted runs; the stop trigger is %s."
                        .formatted(snapshot, bucket.bucket(), bucket.sortedRuns(), STOP_TRIGGER));
            }
        }
    }

    private static void requireExpired(Table table) {
        long retained = table.snapshot(At.LATEST).orElseThrow().id()
                - table.snapshot(new At.Earliest()).orElseThrow().id()
                + 1;
        if (retained > RETAINED_SNAPSHOTS) {
            throw new CheckFailure("%s snapshots remain, not %s.".formatted(retained, RETAINED_SNAPSHOTS));
        }
    }
}
