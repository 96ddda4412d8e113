package io.weir.cli.internal.command;

import static io.weir.cli.internal.command.CommandException.parsing;

import io.weir.cli.internal.command.TableArgument.TableHandle;
import io.weir.cli.internal.filter.Names;
import io.weir.store.data.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "create", description = "Define a table.", sortOptions = false, abbreviateSynopsis = true)
final class CreateCommand implements Subcommand {
    private static final Pattern TRANSFORM =
            Pattern.compile("(?i)\\b(years?|months?|days?|hours?|truncate)\\s*\\([^)]*\\)");

    @Option(
            names = "--columns",
            required = true,
            paramLabel = "COLUMNS",
            description = "Names and types, such as \"id BIGINT, price DECIMAL(10, 2)\". Required.")
    String columns = "";

    @Option(
            names = "--primary-key",
            paramLabel = "A,B",
            description = "The key's columns. Without a key, the table only appends.")
    List<String> primaryKey = new ArrayList<>();

    @Option(names = "--partition-by", paramLabel = "A,B", description = "The partition columns.")
    List<String> partitionBy = new ArrayList<>();

    @Option(
            names = "--option",
            paramLabel = "KEY=VALUE",
            description = "A table option, such as changelog-producer=lookup. May be repeated.")
    List<String> options = new ArrayList<>();

    @Mixin
    TableArgument table = new TableArgument();

    @Override
    public void run(Context context) throws IOException {
        Schema plain = parsing("--columns", () -> Schema.parse(columns));
        Schema schema = new Schema(
                plain.fields(),
                parsing("--primary-key", () -> names(plain, primaryKey)),
                parsing("--partition-by", () -> partitionKeys(plain)));
        Map<String, String> tableOptions = parsing("--option", this::tableOptions);
        try (TableHandle handle = table.open(context)) {
            handle.create(schema, tableOptions);
            context.println("Created %s.".formatted(handle.label()));
        }
    }

    private List<String> partitionKeys(Schema schema) {
        Matcher transform = TRANSFORM.matcher(String.join(",", partitionBy));
        if (transform.find() && schema.indexOf(transform.group()) < 0) {
            throw new IllegalArgumentException(
                    "Only the sink supports a transform such as %s. Name a column.".formatted(transform.group()));
        }
        return names(schema, partitionBy);
    }

    private static List<String> names(Schema schema, List<String> lists) {
        return lists.isEmpty() ? List.of() : Names.resolveAll(schema, String.join(",", lists));
    }

    private Map<String, String> tableOptions() {
        Map<String, String> parsed = new LinkedHashMap<>();
        for (String text : options) {
            Assignment option = Assignment.parse(text);
            if (parsed.put(option.name(), option.value().strip()) != null) {
                throw new IllegalArgumentException("'%s' is given twice.".formatted(option.name()));
            }
        }
        return parsed;
    }
}
