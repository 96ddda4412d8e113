package io.weir.schema.internal.column;

import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The notices about one record, held back until it is known to be stored. */
public final class Notices {
    private record Entry(Notice notice, String field) {}

    private final Set<Entry> pending = new LinkedHashSet<>();
    private @Nullable Notice unnamed;

    /** Notes something about the value at hand, whose column the next call of {@link #attribute} names. */
    void add(Notice notice) {
        unnamed = notice;
    }

    public void add(Notice notice, String column) {
        pending.add(new Entry(notice, column));
    }

    public void attribute(String column) {
        if (unnamed != null) {
            add(unnamed, column);
            unnamed = null;
        }
    }

    public void deliver(BiConsumer<Notice, String> receiver) {
        if (!pending.isEmpty()) {
            pending.forEach(entry -> receiver.accept(entry.notice(), entry.field()));
        }
    }

    void clear() {
        unnamed = null;
        if (!pending.isEmpty()) {
            pending.clear();
        }
    }
}
