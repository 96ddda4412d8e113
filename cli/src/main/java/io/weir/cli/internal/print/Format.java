package io.weir.cli.internal.print;

import io.weir.store.data.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;

/** The ways to print rows. */
public enum Format {
    TABLE,
    JSONL,
    CSV;

    public RowPrinter printer(List<Field> fields, Writer out) throws IOException {
        return switch (this) {
            case TABLE -> new TablePrinter(fields, out);
            case JSONL -> new JsonLinesPrinter(fields, out);
            case CSV -> new CsvPrinter(fields, out, false);
        };
    }

    /** CSV with an apostrophe before any text that a spreadsheet would run as a formula. */
    public static RowPrinter spreadsheetPrinter(List<Field> fields, Writer out) throws IOException {
        return new CsvPrinter(fields, out, true);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
