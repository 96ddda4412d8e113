package io.weir.store;

import static io.weir.store.testing.Checks.committed;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.weir.store.api.At;
import io.weir.store.api.Table;
import io.weir.store.api.TableWriter;
import io.weir.store.api.Warehouse;
import io.weir.store.api.WriteSession;
import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import io.weir.store.data.RowKind;
import io.weir.store.testing.Design;
import io.weir.store.testing.Sandbox;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Hot paths make no object for a row. Files, pages and commits have costs of their own, so each test takes the
 * difference between a large and a small input.
 */
class AllocationTest {
    private static final int SMALLEST_OBJECT_BYTES = 16;
    private static final double MOST_OBJECTS_PER_ROW = 0.5;
    private static final int BATCH_ROWS = 1000;
    private static final int FEW = 10;
    private static final int MANY = 50;
    private static final String COLUMNS = "id STRING, n BIGINT, label STRING, price DECIMAL(20, 2), tags ARRAY<INT>";

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void writingAndCommitting(Design.Kind kind) throws JMException {
        try (Warehouse warehouse = new Sandbox(folder).open();
                WriteSession session = warehouse.session(256 << 20)) {
            Table table = Sandbox.create(warehouse, Design.of(kind, COLUMNS));
            TableWriter writer = session.writer(table);
            List<Batch> input = input(table, 0, MANY);
            commit(writer, input);
            objectsOnHeap();
            // Half of the keys are stored already, and half are new.
            List<Batch> small = input(table, -FEW / 2, FEW);
            List<Batch> large = input(table, MANY / 2, MANY);

            long few = objectsMade(() -> commit(writer, small));
            long many = objectsMade(() -> commit(writer, large));

            assertThat(perRow(many, few)).as("objects a row").isLessThan(MOST_OBJECTS_PER_ROW);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "DEDUPLICATE"})
    void scanningAndMerging(Design.Kind kind) {
        try (Warehouse warehouse = new Sandbox(folder).open()) {
            Table small = writtenTwice(warehouse, "small", kind, FEW);
            Table large = writtenTwice(warehouse, "large", kind, MANY);
            Batch into = new Batch(large.schema().fields());
            scan(large, into);

            long few = bytesAllocated(() -> scan(small, into));
            long many = bytesAllocated(() -> scan(large, into));

            assertThat(perRow(many, few) / 2).as("bytes a stored row").isLessThan(SMALLEST_OBJECT_BYTES);
        }
    }

    private static Table writtenTwice(Warehouse warehouse, String name, Design.Kind kind, int batches) {
        Design design = Design.of(kind, COLUMNS);
        Table table = warehouse.create(name, design.schema(), design.options());
        try (WriteSession session = warehouse.session(256 << 20)) {
            TableWriter writer = session.writer(table);
            List<Batch> input = input(table, 0, batches);
            commit(writer, input);
            commit(writer, input);
        }
        return table;
    }

    private static List<Batch> input(Table table, int first, int count) {
        List<Batch> batches = new ArrayList<>();
        for (int i = first; i < first + count; i++) {
            Batch batch = new Batch(table.schema().fields());
            for (long n = (long) i * BATCH_ROWS; batch.size() < BATCH_ROWS; n++) {
                String id = Long.toHexString(n * 0x9E3779B97F4A7C15L);
                batch.add(
                        RowKind.INSERT,
                        id,
                        n,
                        n % 7 == 0 ? null : "label-" + n % 9,
                        BigDecimal.valueOf(n),
                        List.of(1, 2));
            }
            batches.add(batch);
        }
        return batches;
    }

    private static void commit(TableWriter writer, List<Batch> batches) {
        batches.forEach(writer::write);
        committed(writer.commit(Map.of()));
    }

    private static void scan(Table table, Batch into) {
        long rows = 0;
        try (Cursor cursor = table.scan(At.LATEST, table.schema().names())) {
            while (cursor.next(into)) {
                rows += into.size();
            }
        }
        assertThat(rows).isGreaterThanOrEqualTo(FEW * BATCH_ROWS);
    }

    private static double perRow(long many, long few) {
        return (double) (many - few) / ((MANY - FEW) * BATCH_ROWS);
    }

    private static long bytesAllocated(Runnable work) {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long before = threads.getCurrentThreadAllocatedBytes();
        work.run();
        return threads.getCurrentThreadAllocatedBytes() - before;
    }

    /** Buffers are arrays that grow with the rows, so bytes cannot tell. This counts the heap's objects, dead ones too. */
    private static long objectsMade(Runnable work) throws JMException {
        System.gc();
        long collections = collections();
        long before = objectsOnHeap();
        work.run();
        long after = objectsOnHeap();
        assertThat(collections()).as("collections, which -Xms512m rules out").isEqualTo(collections);
        return after - before;
    }

    private static long objectsOnHeap() throws JMException {
        String histogram = (String) ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "gcClassHistogram",
                        new Object[] {new String[] {"-all"}},
                        new String[] {String[].class.getName()});
        return Long.parseLong(
                histogram.substring(histogram.lastIndexOf("Total")).split("\\s+")[1]);
    }

    private static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }
}
