package io.weir.connect.sink.internal.write;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

/** Counts what became of a task's records. What is read again after a rewind counts again. Thread-safe. */
public final class Tally {
    /** The sink's own counts, beside the decoder's reasons to skip a record and its notices. */
    public enum Count {
        ROWS,
        COMMITS,
        ALREADY_WRITTEN,
        BAD_RECORDS,
        SKIPPED_TRUNCATES,
        REWINDS
    }

    private final Map<Enum<?>, LongAdder> counts = new ConcurrentHashMap<>();
    private final Map<String, TableMeter> tables = new ConcurrentHashMap<>();
    private final BiConsumer<String, TableMeter> onNewTable;

    public Tally() {
        this((table, meter) -> {});
    }

    public Tally(BiConsumer<String, TableMeter> onNewTable) {
        this.onNewTable = onNewTable;
    }

    TableMeter table(String name) {
        return tables.computeIfAbsent(name, unused -> {
            TableMeter meter = new TableMeter();
            onNewTable.accept(name, meter);
            return meter;
        });
    }

    public long count(Enum<?> what) {
        LongAdder count = counts.get(what);
        return count == null ? 0 : count.sum();
    }

    public void add(Enum<?> what) {
        add(what, 1);
    }

    void add(Enum<?> what, long count) {
        counts.computeIfAbsent(what, unused -> new LongAdder()).add(count);
    }

    /** The counts above zero, by name in lower case. */
    public Map<String, Long> byName() {
        Map<String, Long> byName = new TreeMap<>();
        counts.forEach((what, count) -> byName.merge(what.name().toLowerCase(Locale.ROOT), count.sum(), Long::sum));
        return byName;
    }
}
