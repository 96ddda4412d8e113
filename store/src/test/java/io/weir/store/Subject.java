package io.weir.store;

import static io.weir.store.testing.Checks.assertChanges;
import static io.weir.store.testing.Checks.assertFinds;
import static io.weir.store.testing.Checks.committed;
import static io.weir.store.testing.Values.oneOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.api.At;
import io.weir.store.api.BucketStats;
import io.weir.store.api.Lookup;
import io.weir.store.api.Offset;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Split;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.store.data.Schema;
import io.weir.store.testing.Checks;
import io.weir.store.testing.Design;
import io.weir.store.testing.Model;
import io.weir.store.testing.Row;
import io.weir.store.testing.Rows;
import io.weir.store.testing.Traffic;
import io.weir.store.testing.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** One table of a {@link History}, next to its model. Each method acts on both, and compares them. */
final class Subject {
    private static final String SOURCE = "history";

    private final String name;
    private final Random random;
    private final Traffic traffic;
    /** The content from each snapshot on. A compaction changes nothing, so it has no entry. */
    private final TreeMap<Long, Model> states = new TreeMap<>();

    private final List<Row> uncommitted = new ArrayList<>();
    private final Map<String, Offset> offsets = new HashMap<>();
    private long changesCheckedTo;
    private WriteSession session;
    private Table table;
    private TableWriter writer;
    private Lookup lookup;
    private Model lookupSees;

    Subject(String name, Design design, Random random) {
        this.name = name;
        this.random = random;
        this.traffic = new Traffic(design, oneOf(random, 12, 150, 600), random);
        states.put(0L, new Model(design));
    }

    void open(Warehouse warehouse, WriteSession newSession) {
        session = newSession;
        table = warehouse.find(name).orElseGet(() -> warehouse.create(name, design().schema(), design().options()));
        openWriter();
    }

    private void openWriter() {
        uncommitted.clear();
        assertThat(table.progress(SOURCE).offsets()).isEqualTo(offsets);
        writer = session.writer(table, table.progress(SOURCE));
    }

    void abandon() {
        writer.close();
        openWriter();
    }

    void write() {
        List<Row> rows = traffic.rows(design(), oneOf(random, 0, 1, 8, 40, 40, 300));
        Batch batch = Rows.batch(table, rows);
        writer.write(batch);
        assertThat(Rows.of(batch)).as("the caller's batch").isEqualTo(rows);
        uncommitted.addAll(rows);
    }

    void commit() {
        Model before = model();
        Snapshot snapshot = committed(writer.commit(advanceOffsets()));
        states.put(snapshot.id(), before.apply(uncommitted));
        assertChanges("changes", newChanges(), before, uncommitted);
        uncommitted.clear();
        assertThat(table.progress(SOURCE).offsets()).isEqualTo(offsets);
        assertRunsWithinStopTrigger();
    }

    void truncate() {
        Snapshot snapshot = committed(writer.truncate(advanceOffsets()));
        states.put(snapshot.id(), new Model(design()));
        uncommitted.clear();
        assertThat(newChanges()).isEmpty();
        assertThat(table.progress(SOURCE).offsets()).isEqualTo(offsets);
    }

    private Map<String, Offset> advanceOffsets() {
        String partition = "topic-" + random.nextInt(3);
        long next = offsets.getOrDefault(partition, new Offset(0, -1)).next() + uncommitted.size() + 1;
        offsets.put(partition, new Offset(next, 1000 * next));
        return Map.of(partition, offsets.get(partition));
    }

    /** Snapshots that expired unread were compactions, for each commit's changes are read at once. */
    private List<Row> newChanges() {
        long from = Math.max(changesCheckedTo + 1, id(new At.Earliest()));
        changesCheckedTo = id(At.LATEST);
        return Rows.changes(table, from, changesCheckedTo);
    }

    private void assertRunsWithinStopTrigger() {
        int stopTrigger = Integer.parseInt(design().options().getOrDefault("num-sorted-run.stop-trigger", "0"));
        for (BucketStats bucket : table.buckets(At.LATEST)) {
            assertThat(bucket.sortedRuns()).as("sorted runs").isLessThanOrEqualTo(stopTrigger);
        }
    }

    void upkeep() {
        writer.upkeep();
    }

    void awaitUpkeep() {
        writer.awaitUpkeep();
    }

    void compactFully() {
        writer.close();
        table.maintenance().compactFully().ifPresent(Checks::committed);
        List<BucketStats> buckets = table.buckets(At.LATEST);
        assertThat(buckets).allSatisfy(bucket -> assertThat(bucket.sortedRuns()).isLessThanOrEqualTo(1));
        assertThat(buckets.stream().mapToLong(BucketStats::storedRows).sum())
                .as("rows stored after a full compaction")
                .isEqualTo(model().rows().size());
        openWriter();
    }

    void evolve() {
        commit();
        writer.close();
        closeLookup();
        Schema wider = design().randomWiderSchema(random);
        table = table.evolve(wider);
        assertThat(table.schema().fields()).hasToString(wider.fields().toString());
        states.replaceAll((id, state) -> state.widen(wider));
        openWriter();
    }

    void find() {
        if (design().isKeyed()) {
            assertFinds("the writer's find", writer::find, model().apply(uncommitted), traffic.keys(design(), 30));
        }
    }

    /** A lookup stays on its snapshot until it is refreshed, for as long as that snapshot is retained. */
    void lookUp() {
        if (!design().isKeyed()) {
            return;
        }
        if (lookup == null) {
            lookup = table.lookup(At.LATEST);
            lookupSees = model();
        } else if (design().options().containsKey("snapshot.num-retained.max") || random.nextBoolean()) {
            lookup.refresh();
            lookupSees = model();
        }
        assertFinds("lookup", lookup::find, lookupSees, traffic.keys(design(), 60));
    }

    /** Reads some columns of some retained snapshot. */
    void scan() {
        long latest = id(At.LATEST);
        long id = latest == 0 || random.nextBoolean() ? latest : random.nextLong(id(new At.Earliest()), latest + 1);
        At at = id == latest ? At.LATEST : new At.SnapshotId(id);
        Model state = states.floorEntry(id).getValue();
        List<String> columns = new ArrayList<>(design().schema().names());
        Collections.shuffle(columns, random);
        columns = columns.subList(0, random.nextInt(columns.size() + 1));
        List<Integer> positions = design().positions(columns);
        Rows.assertSame(
                "scan of %s at %s".formatted(columns, at),
                Rows.drain(table.scan(at, columns)),
                state.rows().stream().map(row -> row.project(positions)).toList());
        if (design().isKeyed() && id != latest) {
            try (Lookup older = table.lookup(at)) {
                assertFinds("lookup at " + at, older::find, state, traffic.keys(design(), 20));
            }
        }
    }

    /** Reads everything, split by split. */
    void verify() {
        List<Row> all = new ArrayList<>();
        for (Split split : table.plan(At.LATEST, design().schema().names())) {
            List<Row> rows = Rows.drain(table.scan(split));
            assertThat((long) rows.size()).isLessThanOrEqualTo(split.storedRows());
            assertThat(rows).isSortedAccordingTo(keyOrder());
            all.addAll(rows);
        }
        Rows.assertSame("all splits", all, model().rows());
        lookUp();
        find();
    }

    private Comparator<Row> keyOrder() {
        Comparator<Row> order = (left, right) -> 0;
        for (int column : design().positions(design().schema().primaryKey())) {
            order = order.thenComparing(row -> row.values().get(column), Values::compare);
        }
        return order;
    }

    void closeLookup() {
        if (lookup != null) {
            lookup.close();
            lookup = null;
        }
    }

    private long id(At at) {
        return table.snapshot(at).map(Snapshot::id).orElse(0L);
    }

    private Model model() {
        return states.lastEntry().getValue();
    }

    private Design design() {
        return model().design();
    }

    @Override
    public String toString() {
        return design().toString();
    }
}
