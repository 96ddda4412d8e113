package io.weir.cli.internal.print;

import io.weir.store.data.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints aligned columns for people. It measures a page of rows at a time, so a later page may be wider. */
final class TablePrinter implements RowPrinter {
    private static final int PAGE_ROWS = 1_000;
    private static final int PAGE_CHARS = 1 << 20;
    /** A longer value is printed whole, but pushes only its own row out of line. */
    private static final int MAX_WIDTH = 60;

    private static final String GAP = "  ";
    private static final String NULL = "NULL";

    private final List<Field> fields;
    private final Writer out;
    private final int[] widths;
    private final String[] header;
    private final List<String[]> page = new ArrayList<>();
    private long pageChars;
    private boolean headerWritten;

    TablePrinter(List<Field> fields, Writer out) {
        this.fields = fields;
        this.out = out;
        this.widths = new int[fields.size()];
        this.header =
                fields.stream().map(field -> Terminal.escape(field.name())).toArray(String[]::new);
        measure(header);
    }

    @Override
    public void print(List<? extends @Nullable Object> row) throws IOException {
        String[] cells = new String[fields.size()];
        for (int i = 0; i < cells.length; i++) {
            Object value = row.get(i);
            cells[i] = value == null ? NULL : cell(Values.text(fields.get(i).type(), value));
        }
        measure(cells);
        page.add(cells);
        if (page.size() == PAGE_ROWS || pageChars >= PAGE_CHARS) {
            writePage();
        }
    }

    @Override
    public void flush() throws IOException {
        writePage();
        out.flush();
    }

    private static String cell(String text) {
        return text.equals(NULL) ? '"' + text + '"' : Terminal.escape(text);
    }

    private void measure(String[] cells) {
        for (int i = 0; i < cells.length; i++) {
            widths[i] = Math.max(widths[i], Math.min(MAX_WIDTH, Terminal.width(cells[i])));
            pageChars += cells[i].length() + GAP.length();
        }
    }

    private void writePage() throws IOException {
        if (!headerWritten) {
            headerWritten = true;
            writeLine(header);
            writeLine(rule());
        }
        for (String[] cells : page) {
            writeLine(cells);
        }
        page.clear();
        pageChars = 0;
    }

    private String[] rule() {
        String[] dashes = new String[widths.length];
        for (int i = 0; i < dashes.length; i++) {
            dashes[i] = "-".repeat(widths[i]);
        }
        return dashes;
    }

    private void writeLine(String[] cells) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < cells.length; i++) {
            String padding = " ".repeat(Math.max(0, widths[i] - Terminal.width(cells[i])));
            line.append(i == 0 ? "" : GAP);
            if (Values.isNumber(fields.get(i).type())) {
                line.append(padding).append(cells[i]);
            } else {
                line.append(cells[i]).append(i == cells.length - 1 ? "" : padding);
            }
        }
        out.append(line.append('\n'));
    }
}
