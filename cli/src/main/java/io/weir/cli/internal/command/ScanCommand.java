package io.weir.cli.internal.command;

import io.weir.cli.internal.command.TableArgument.TableHandle;
import io.weir.cli.internal.filter.RowFilter;
import io.weir.cli.internal.print.RowPrinter;
import io.weir.store.api.At;
import io.weir.store.api.Table;
import io.weir.store.data.Batch;
import io.weir.store.data.Cursor;
import io.weir.store.data.Schema;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "scan", description = "Print a table's rows.", abbreviateSynopsis = true)
final class ScanCommand implements Subcommand {
    @Mixin
    TableArgument table = new TableArgument();

    @Mixin
    ReadOptions read = new ReadOptions();

    @Mixin
    FormatOption output = new FormatOption();

    @Option(
            names = "--where",
            paramLabel = "EXPR",
            description = "Print only the rows that meet an SQL condition, such as \"total > 10 AND city = 'Oslo'\".")
    @Nullable
    String where;

    @Option(names = "--limit", paramLabel = "N", description = "Stop after N rows.")
    long limit = Long.MAX_VALUE;

    @Override
    public void run(Context context) throws IOException {
        if (limit < 0) {
            throw CommandException.usage("--limit must be 0 or more.");
        }
        At at = read.at();
        try (TableHandle handle = table.open(context)) {
            Table source = handle.table();
            List<String> shown = read.columns(source.schema());
            RowFilter filter = filter(source.schema(), shown);
            try (Cursor cursor = source.scan(at, filter.columns());
                    RowPrinter printer = output.printer(context, source.schema().select(shown))) {
                print(cursor, filter, shown.size(), printer);
            }
        }
    }

    private RowFilter filter(Schema schema, List<String> shown) {
        String text = where;
        return text == null
                ? RowFilter.all(shown)
                : CommandException.parsing("--where", () -> RowFilter.parse(text, schema, shown));
    }

    private void print(Cursor cursor, RowFilter filter, int shownColumns, RowPrinter printer) throws IOException {
        Batch batch = new Batch(cursor.fields());
        long printed = 0;
        while (printed < limit && cursor.next(batch)) {
            for (int row = 0; row < batch.size() && printed < limit; row++) {
                if (filter.accepts(batch, row)) {
                    printer.print(batch.row(row).subList(0, shownColumns));
                    printed++;
                }
            }
        }
    }
}
