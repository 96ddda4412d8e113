package io.weir.cli.internal.command;

import io.weir.cli.internal.print.Format;
import io.weir.cli.internal.print.RowPrinter;
import io.weir.store.data.Field;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Option;

/** How to print rows. */
final class FormatOption {
    @Option(names = "--format", paramLabel = "FORMAT", description = "table (the default), jsonl or csv.")
    Format format = Format.TABLE;

    @Option(
            names = "--escape-formulas",
            description = "In CSV, put ' before text that a spreadsheet would run as a formula.")
    boolean escapeFormulas;

    RowPrinter printer(Context context, List<Field> fields) throws IOException {
        if (escapeFormulas && format != Format.CSV) {
            throw CommandException.usage("--escape-formulas needs --format csv.");
        }
        return escapeFormulas
                ? Format.spreadsheetPrinter(fields, context.out())
                : format.printer(fields, context.out());
    }
}
