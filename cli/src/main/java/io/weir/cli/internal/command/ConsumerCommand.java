package io.weir.cli.internal.command;

import io.weir.cli.internal.command.TableArgument.TableHandle;
import io.weir.cli.internal.print.RowPrinter;
import io.weir.store.api.Consumers;
import io.weir.store.api.Position;
import io.weir.store.data.Field;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "consumer", description = "List or drop the readers that hold back expiry.", abbreviateSynopsis = true)
final class ConsumerCommand implements Subcommand {
    enum Action {
        DROP,
        LIST
    }

    @Mixin
    TableArgument table = new TableArgument();

    @Parameters(index = "1", paramLabel = "ACTION", description = "list or drop.")
    Action action = Action.LIST;

    @Parameters(index = "2", arity = "0..1", paramLabel = "ID", description = "The consumer to drop.")
    String id = "";

    @Mixin
    FormatOption output = new FormatOption();

    @Override
    public void run(Context context) throws IOException {
        if (id.isEmpty() != (action == Action.LIST)) {
            throw CommandException.usage("Write 'list' or 'drop ID'.");
        }
        try (TableHandle handle = table.open(context)) {
            Consumers consumers = handle.table().consumers();
            Map<String, Position> all = consumers.list();
            if (action == Action.LIST) {
                list(all, context);
            } else if (all.containsKey(id)) {
                consumers.drop(id);
                context.println("Dropped the consumer %s of %s.".formatted(id, handle.label()));
            } else {
                throw CommandException.failure(
                        "%s has no consumer '%s'. Its consumers are %s.".formatted(handle.label(), id, all.keySet()));
            }
        }
    }

    private void list(Map<String, Position> all, Context context) throws IOException {
        try (RowPrinter printer = output.printer(context, Field.parseAll("consumer STRING, next_snapshot BIGINT"))) {
            for (Map.Entry<String, Position> consumer : all.entrySet()) {
                printer.print(List.of(consumer.getKey(), consumer.getValue().nextSnapshotId()));
            }
        }
    }
}
