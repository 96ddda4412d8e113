package io.weir.cli.internal.print;

import io.weir.store.data.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a header and rows of CSV. Null is an empty cell, and empty text is a pair of quotes. */
final class CsvPrinter implements RowPrinter {
    private static final String FORMULA_STARTS = "=+-@\t\r";

    private final List<Field> fields;
    private final Writer out;
    private final boolean escapeFormulas;

    CsvPrinter(List<Field> fields, Writer out, boolean escapeFormulas) throws IOException {
        this.fields = fields;
        this.out = out;
        this.escapeFormulas = escapeFormulas;
        for (int i = 0; i < fields.size(); i++) {
            writeText(fields.get(i).name());
            endCell(i);
        }
    }

    @Override
    public void print(List<? extends @Nullable Object> row) throws IOException {
        for (int i = 0; i < fields.size(); i++) {
            Object value = row.get(i);
            if (value instanceof Number) {
                out.write(Values.text(fields.get(i).type(), value));
            } else if (value != null) {
                writeText(Values.text(fields.get(i).type(), value));
            }
            endCell(i);
        }
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    private void endCell(int column) throws IOException {
        out.write(column == fields.size() - 1 ? '\n' : ',');
    }

    private void writeText(String text) throws IOException {
        boolean defuse = escapeFormulas && !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0;
        String cell = defuse ? "'" + text : text;
        out.write(needsQuotes(cell) ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
    }

    private static boolean needsQuotes(String text) {
        if (text.isEmpty() || text.startsWith(" ") || text.endsWith(" ")) {
            return true;
        }
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == ',' || c == '"' || c < ' ') {
                return true;
            }
        }
        return false;
    }
}
