package io.weir.cli.internal.command;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.Map;

/** What a subcommand may use of the process. */
record Context(InputStream in, Writer out, Map<String, String> environment, Failures failures) {
    void println(String line) throws IOException {
        out.write(line + "\n");
    }
}
