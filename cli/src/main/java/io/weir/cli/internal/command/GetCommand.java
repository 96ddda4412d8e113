package io.weir.cli.internal.command;

import io.weir.cli.internal.command.TableArgument.TableHandle;
import io.weir.cli.internal.filter.Literals;
import io.weir.cli.internal.filter.Names;
import io.weir.cli.internal.print.RowPrinter;
import io.weir.store.api.At;
import io.weir.store.api.Lookup;
import io.weir.store.api.Table;
import io.weir.store.data.Batch;
import io.weir.store.data.Field;
import io.weir.store.data.RowKind;
import io.weir.store.data.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        description = {"Print one row, by its primary key.", "Exits with 1 if there is no such row."},
        abbreviateSynopsis = true)
final class GetCommand implements Subcommand {
    @Mixin
    TableArgument table = new TableArgument();

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COLUMN=VALUE",
            description = "A value for each column of the primary key.")
    List<String> key = new ArrayList<>();

    @Mixin
    ReadOptions read = new ReadOptions();

    @Mixin
    FormatOption output = new FormatOption();

    @Override
    public void run(Context context) throws IOException {
        At at = read.at();
        try (TableHandle handle = table.open(context)) {
            Table source = handle.table();
            Schema schema = source.schema();
            if (schema.primaryKey().isEmpty()) {
                throw CommandException.failure("%s has no primary key. Use scan --where.".formatted(handle.label()));
            }
            List<String> shown = read.columns(schema);
            Batch found = find(source, at, CommandException.parsing("key", () -> parseKey(schema)));
            if (found.size() == 0) {
                throw CommandException.failure(
                        "%s has no row with %s.".formatted(handle.label(), String.join(" ", key)));
            }
            List<@Nullable Object> row = new ArrayList<>();
            shown.forEach(name -> row.add(found.column(schema.indexOf(name)).get(0)));
            try (RowPrinter printer = output.printer(context, schema.select(shown))) {
                printer.print(row);
            }
        }
    }

    private static Batch find(Table source, At at, Batch keys) {
        Batch found = new Batch(source.schema().fields());
        try (Lookup lookup = source.lookup(at)) {
            lookup.find(keys, found, new BitSet());
        }
        return found;
    }

    private Batch parseKey(Schema schema) {
        Map<String, Object> values = new HashMap<>();
        for (String text : key) {
            Assignment part = Assignment.parse(text);
            Field column = Names.resolve(schema, part.name());
            if (!schema.primaryKey().contains(column.name())) {
                throw new IllegalArgumentException("'%s' is not in the primary key %s. Use scan --where for it."
                        .formatted(column.name(), schema.primaryKey()));
            }
            if (values.put(column.name(), Literals.parse(column, part.value())) != null) {
                throw new IllegalArgumentException("'%s' is given twice.".formatted(column.name()));
            }
        }
        if (values.size() < schema.primaryKey().size()) {
            throw new IllegalArgumentException(
                    "Give a value for each column of the primary key %s.".formatted(schema.primaryKey()));
        }
        return new Batch(schema.select(schema.primaryKey()))
                .add(
                        RowKind.INSERT,
                        schema.primaryKey().stream().map(values::get).toArray());
    }
}
