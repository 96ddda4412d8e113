package io.weir.connect.sink.internal.write;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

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
