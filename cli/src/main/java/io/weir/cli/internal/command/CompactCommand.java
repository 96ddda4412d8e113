package io.weir.cli.internal.command;

import io.weir.cli.internal.command.TableArgument.TableHandle;
import io.weir.store.api.Snapshot;
import java.io.IOException;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "compact", description = "Merge a table's files.")
final class CompactCommand implements Subcommand {
    @Mixin
    TableArgument table = new TableArgument();

    @Option(
            names = "--full",
            description = "Merge each bucket into one sorted run, or an append table's small files. Required.")
    boolean full;

    @Option(names = "--follow", hidden = true)
    boolean follow;

    @Override
    public void run(Context context) throws IOException {
        if (follow || !full) {
            throw CommandException.usage(
                    "compact %s is not supported yet; writers do routine compaction themselves. Use compact --full."
                            .formatted(follow ? "--follow" : "without --full"));
        }
        try (TableHandle handle = table.open(context)) {
            Optional<Snapshot> snapshot =
                    handle.table().maintenance().compactFully().map(Commits::snapshotOf);
            context.println(snapshot.map(made -> "Compacted %s as snapshot %s.".formatted(handle.label(), made.id()))
                    .orElse("Nothing to compact in %s.".formatted(handle.label())));
        }
    }
}
