package io.weir.demo;

import io.weir.cli.internal.print.Format;
import io.weir.cli.internal.print.RowPrinter;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.function.Supplier;

/** Lays out what the demo says. Colours are for a terminal only. */
final class Screen {
    private static final String BOLD = "1";
    private static final String FAINT = "2";
    private static final String RED = "31";
    private static final String GREEN = "32";
    private static final int STEP_WIDTH = 72;

    private final PrintStream out = System.out;
    private final boolean coloured = isTerminal() && System.getenv("NO_COLOR") == null;

    void heading(String text) {
        out.println();
        out.println(paint(BOLD, text));
    }

    void line(String text) {
        out.print(text.indent(2));
    }

    void remark(String text) {
        line(paint(FAINT, text));
    }

    void step(String text, Runnable work) {
        step(text, () -> {
            work.run();
            return text;
        });
    }

    /** Says what is being done, and then how long it took. */
    <T> T step(String text, Supplier<T> work) {
        out.print("  " + text + " " + paint(FAINT, ".".repeat(Math.max(3, STEP_WIDTH - text.length()))));
        out.flush();
        long start = System.nanoTime();
        try {
            T result = work.get();
            out.printf(Locale.ROOT, " %4.1f s", (System.nanoTime() - start) / 1e9);
            return result;
        } finally {
            out.println();
        }
    }

    void table(Rows rows) {
        StringWriter text = new StringWriter();
        try (RowPrinter printer = Format.TABLE.printer(rows.fields(), text)) {
            for (var row : rows.values()) {
                printer.print(row);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        line(text.toString());
    }

    void verdict(boolean good, String text) {
        line((good ? paint(GREEN, "ok    ") : paint(RED, "WRONG ")) + text);
    }

    private String paint(String style, String text) {
        return coloured ? "\u001b[" + style + "m" + text + "\u001b[0m" : text;
    }

    @SuppressWarnings("SystemConsoleNull") // Console.isTerminal is newer than Java 17.
    private static boolean isTerminal() {
        return System.console() != null && !"dumb".equals(System.getenv("TERM"));
    }
}
