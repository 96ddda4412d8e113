package io.weir.connect.sink.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.connect.sink.simulation.Reference.Visibility;
import io.weir.store.Weir;
import io.weir.store.api.At;
import io.weir.store.api.ChangeStream;
import io.weir.store.api.Env;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Table;
import io.weir.store.api.Warehouse;
import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import io.weir.store.data.Field;
import io.weir.store.testing.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.common.TopicPartition;

/** Holds the tables and the group's offsets against the reference model. No fault touches its own reads. */
final class Audit {
    private final Archive archive;
    private final Warehouse live;
    private final Warehouse history;
    private final Map<Design, Reference> references = new LinkedHashMap<>();
    private final Map<Design, List<Row>> changelogs = new HashMap<>();
    private final Map<Design, Long> followedTo = new HashMap<>();
    private final Map<TopicPartition, NavigableMap<Long, Visibility>> unpassed = new HashMap<>();

    Audit(Archive archive, Env env) {
        this.archive = archive;
        this.live = Weir.open(archive.live, env);
        this.history = Weir.open(archive.history, env);
    }

    Reference reference(Design table) {
        return references.computeIfAbsent(table, Reference::new);
    }

    void expect(TopicPartition partition, long offset, Visibility record) {
        unpassed.computeIfAbsent(partition, unused -> new TreeMap<>()).put(offset, record);
    }

    /** The group's offset must never pass a record that readers cannot see. */
    void groupReaches(TopicPartition partition, long offset) {
        Map<Long, Visibility> passed =
                unpassed.getOrDefault(partition, new TreeMap<>()).headMap(offset);
        if (!passed.isEmpty()) {
            follow();
        }
        passed.forEach((at, record) -> {
            if (!record.isVisible()) {
                throw new AssertionError("The group's offset %s of %s has passed the invisible record at %s."
                        .formatted(offset, partition, at));
            }
        });
        passed.clear();
    }

    /** Each table must be what its changelog adds up to, at any moment. */
    void checkTables() {
        follow();
        references.forEach((table, reference) -> assertThat(lines(rows(table)))
                .as("The table %s against its changelog", table.name())
                .isEqualTo(lines(reference.shownRows())));
    }

    void checkComplete() {
        checkTables();
        references.forEach((table, reference) -> assertThat(lines(reference.shownRows()))
                .as("The table %s against its records", table.name())
                .isEqualTo(lines(reference.finalRows())));
    }

    List<Map<String, String>> rows(Design design) {
        List<Map<String, String>> rows = new ArrayList<>();
        if (archive.latest(design) > 0) {
            Table table = table(design);
            assertThat(table.snapshot(At.LATEST).orElseThrow().id())
                    .as("The snapshot of %s that a reader takes for the latest", design.name())
                    .isEqualTo(archive.latest(design));
            try (Cursor cursor = table.scan(At.LATEST, table.schema().names())) {
                Batch batch = new Batch(cursor.fields());
                while (cursor.next(batch)) {
                    for (int row = 0; row < batch.size(); row++) {
                        rows.add(row(batch, row));
                    }
                }
            }
        }
        return rows;
    }

    /** The changes that have been checked so far. */
    List<Row> changelog(Design table) {
        return changelogs.computeIfAbsent(table, unused -> new ArrayList<>());
    }

    Table table(Design design) {
        return live.table(design.name());
    }

    static List<String> lines(List<Map<String, String>> rows) {
        return rows.stream().map(Object::toString).sorted().toList();
    }

    /** The same text whether or not a number's column has been widened. The routing field is left out. */
    static Map<String, String> row(List<String> columns, List<Object> values) {
        Map<String, String> row = new TreeMap<>();
        for (int i = 0; i < columns.size(); i++) {
            Object value = values.get(i);
            if (value != null && !columns.get(i).equals("source")) {
                row.put(columns.get(i), value instanceof Double number ? Workload.text(number) : value.toString());
            }
        }
        return row;
    }

    private static Map<String, String> row(Batch batch, int row) {
        return row(batch.fields().stream().map(Field::name).toList(), batch.row(row));
    }

    private void follow() {
        references.forEach((design, reference) -> {
            long from = followedTo.getOrDefault(design, 0L) + 1;
            if (from <= archive.latest(design)) {
                Table table = history.table(design.name());
                for (long id = from; id <= archive.latest(design); id++) {
                    follow(table, id, reference, changelog(design));
                    followedTo.put(design, id);
                }
            }
        });
    }

    private static void follow(Table table, long id, Reference reference, List<Row> changelog) {
        if (table.snapshot(new At.SnapshotId(id)).orElseThrow().kind() == Snapshot.Kind.OVERWRITE) {
            reference.showTruncate();
            return;
        }
        try (ChangeStream changes = table.changes(id, id)) {
            Batch batch = new Batch(table.schema().fields());
            while (changes.poll(batch)) {
                for (int row = 0; row < batch.size(); row++) {
                    reference.show(batch.kind(row), row(batch, row));
                    changelog.add(new Row(batch.kind(row), batch.row(row)));
                }
            }
        }
    }
}
