package io.weir.cli.internal.command;

import io.weir.cli.internal.command.TableArgument.TableHandle;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "expire", description = "Remove the snapshots that a table no longer retains.")
final class ExpireCommand implements Subcommand {
    @Mixin
    TableArgument table = new TableArgument();

    @Override
    public void run(Context context) throws IOException {
        try (TableHandle handle = table.open(context)) {
            int expired = handle.table().maintenance().expireSnapshots();
            context.println("Expired %s of %s.".formatted(Counts.of(expired, "snapshot"), handle.label()));
        }
    }
}
