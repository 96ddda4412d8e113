package io.weir.cli.internal.print;

import com.fasterxml.jackson.core.JsonGenerator;
import io.weir.store.data.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints each row as one JSON object on one line. */
final class JsonLinesPrinter implements RowPrinter {
    private final List<Field> fields;
    private final JsonGenerator json;

    JsonLinesPrinter(List<Field> fields, Writer out) throws IOException {
        this.fields = fields;
        this.json = Values.generator(out);
    }

    @Override
    public void print(List<? extends @Nullable Object> row) throws IOException {
        Values.writeObject(json, fields, row);
        json.writeRaw('\n');
    }

    @Override
    public void flush() throws IOException {
        json.flush();
    }
}
