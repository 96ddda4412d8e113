package io.weir.cli.internal.command;

import io.weir.cli.internal.command.TableArgument.TableHandle;
import io.weir.store.api.ChangeFeed;
import io.weir.store.api.ChangeSet;
import io.weir.store.api.Lane;
import io.weir.store.api.Position;
import io.weir.store.api.Table;
import io.weir.store.data.Schema;
import java.io.IOException;
import java.util.Optional;

/** Prints a table's feed, and moves a consumer behind what has been written out. */
final class ChangeFollower {
    private static final long POLL_MILLIS = 200;
    /** Every ten seconds, so that {@code consumer.expiration-time} spares a follower of a quiet table. */
    private static final int POLLS_PER_SAVE = 50;

    private final TableHandle handle;
    private final Table table;
    private final ChangePrinter printer;
    private final Optional<String> consumer;
    private Schema shown;
    private Schema stored;

    ChangeFollower(TableHandle handle, ChangePrinter printer, Optional<String> consumer) {
        this.handle = handle;
        this.table = handle.table();
        this.printer = printer;
        this.consumer = consumer;
        this.shown = table.schema();
        this.stored = shown;
    }

    /** Returns after snapshot {@code last} or an interrupt, and without {@code follow} when there is no more. */
    void print(Position from, long last, boolean follow) throws IOException {
        ChangeFeed feed = table.feed(Lane.ALL, from);
        Position position = from;
        // Asked even if there is nothing to print, as that is how a rollback shows.
        Optional<ChangeSet> next = feed.next();
        printer.begin(shown, position.nextSnapshotId());
        save(position);
        int polls = 0;
        while (position.nextSnapshotId() <= last) {
            if (next.isPresent()) {
                position = print(next.get());
                save(position);
            } else if (!follow || !pause()) {
                return;
            } else if (++polls % POLLS_PER_SAVE == 0) {
                save(position);
            }
            next = position.nextSnapshotId() <= last ? feed.next() : Optional.empty();
        }
    }

    /** Rows are shown in the latest schema, so that a range of snapshots has one header. */
    private Position print(ChangeSet changes) throws IOException {
        try (changes) {
            if (!changes.schema().equals(stored)) {
                stored = changes.schema();
                shown = handle.table().schema();
            }
            printer.print(changes, shown);
            return Position.after(changes.snapshot());
        }
    }

    private void save(Position position) throws IOException {
        if (consumer.isPresent()) {
            printer.flush();
            table.consumers().save(consumer.get(), position);
        }
    }

    private boolean pause() throws IOException {
        printer.flush();
        try {
            Thread.sleep(POLL_MILLIS);
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
