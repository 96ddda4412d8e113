package io.weir.cli.internal.command;

import io.weir.cli.internal.command.TableArgument.TableHandle;
import io.weir.store.api.At;
import io.weir.store.api.Snapshot;
import io.weir.store.api.Table;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "changes",
        description = "Print a table's changes, each with its _kind and _snapshot.",
        abbreviateSynopsis = true)
final class ChangesCommand implements Subcommand {
    private static final long POLL_MILLIS = 200;

    @Mixin
    TableArgument table = new TableArgument();

    @Mixin
    FormatOption output = new FormatOption();

    @Option(names = "--from", paramLabel = "N", description = "The first snapshot. Default: the oldest retained.")
    @Nullable
    Long from;

    @Option(names = "--to", paramLabel = "N", description = "The last snapshot, included. Default: the latest.")
    @Nullable
    Long to;

    @Option(names = "--follow", description = "Wait for new snapshots, until --to or an interrupt.")
    boolean follow;

    @Option(names = "--consumer", hidden = true)
    @Nullable
    String consumer;

    @Override
    public void run(Context context) throws IOException {
        checkOptions();
        try (TableHandle handle = table.open(context)) {
            Table source = handle.table();
            long latest = latestId(source);
            long first = from != null ? from : earliestId(source, latest);
            long last = to != null ? to : follow ? Long.MAX_VALUE : latest;
            checkRange(first, last, latest);
            print(handle, first, last, new ChangePrinter(context, output));
        }
    }

    private void checkOptions() {
        if (consumer != null) {
            throw CommandException.usage("--consumer is not supported yet. Resume with --from.");
        }
        if ((from != null && from < 1) || (to != null && to < 1)) {
            throw CommandException.usage("Snapshots are numbered from 1.");
        }
        if (from != null && to != null && from > to) {
            throw CommandException.usage("--from %s is after --to %s.".formatted(from, to));
        }
    }

    /** The snapshot after the latest is a fair start: it is where a script that has read everything resumes. */
    private void checkRange(long first, long last, long latest) {
        if (!follow && (first - 1 > latest || last > latest)) {
            throw CommandException.failure("There is no snapshot %s yet; %s. Add --follow to wait for it."
                    .formatted(Math.max(first, last), latest == 0 ? "the table has none" : "the latest is " + latest));
        }
        if (to != null && last < first) {
            throw CommandException.failure("Snapshot %s has expired; the oldest is %s.".formatted(last, first));
        }
    }

    private static void print(TableHandle handle, long first, long last, ChangePrinter printer) throws IOException {
        Table source = handle.table();
        long next = first;
        boolean started = false;
        while (true) {
            long reached = Math.min(last, latestId(source));
            if (reached >= next || !started) {
                // Opened after the snapshot was seen, so that its schema has all of that snapshot's columns.
                printer.print(handle.table(), next, reached);
                next = Math.max(next, reached + 1);
                started = true;
            }
            if (reached == last || !pause()) {
                return;
            }
        }
    }

    private static boolean pause() {
        try {
            Thread.sleep(POLL_MILLIS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static long latestId(Table table) {
        return table.snapshot(At.LATEST).map(Snapshot::id).orElse(0L);
    }

    private static long earliestId(Table table, long latest) {
        return latest == 0 ? 1 : table.snapshot(new At.Earliest()).orElseThrow().id();
    }
}
