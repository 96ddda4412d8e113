package io.weir.schema.internal.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.weir.schema.internal.value.BadRecordException;
import io.weir.schema.internal.value.Limits;
import io.weir.store.data.Field;
import io.weir.store.data.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the files in {@code src/test/resources/cases}, each case as bytes and through JsonConverter.
 *
 * <p>A case is a title, settings, records ({@code > value}, {@code > key | value} or {@code > key | value |
 * header=text}), a rule, and what must come of them. A {@code bad} line gives the record's number and the start of its
 * error.
 */
class CasesTest {
    @TestFactory
    Stream<DynamicTest> cases() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (List<String> lines : read()) {
            tests.add(dynamicTest(lines.get(0) + ", as bytes", () -> check(lines, Wire::asBytes)));
            if (!lines.contains("only bytes")) {
                tests.add(dynamicTest(lines.get(0) + ", converted", () -> check(lines, Wire::throughJsonConverter)));
            }
        }
        return tests.stream();
    }

    /** The lines of each case. */
    static List<List<String>> read() throws IOException {
        List<List<String>> cases = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src", "test", "resources", "cases"))) {
            for (Path file : files.sorted().toList()) {
                for (String text :
                        Files.readString(file).substring("## ".length()).split("\\R## ")) {
                    cases.add(text.strip().lines().toList());
                }
            }
        }
        return cases;
    }

    private static void check(List<String> lines, Function<Wire, SinkRecord> converter) {
        int rule = lines.indexOf("----");
        List<String> expected = lines.subList(rule + 1, lines.size());
        List<String> actual = run(lines.subList(1, rule), converter);
        for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
            if (expected.get(i).startsWith("bad ") && actual.get(i).startsWith(expected.get(i))) {
                actual.set(i, expected.get(i));
            }
        }
        assertThat(String.join("\n", actual)).as(lines.get(0)).isEqualTo(String.join("\n", expected));
    }

    private static List<String> run(List<String> lines, Function<Wire, SinkRecord> converter) {
        TableRules rules = TableRules.DEFAULT;
        for (String line : lines) {
            rules = apply(rules, line);
        }
        Mirror mirror = new Mirror(rules, Limits.DEFAULT, null);
        List<String> output = new ArrayList<>();
        int offset = 0;
        for (String line : lines) {
            if (line.startsWith("table ")) {
                mirror.use(new Schema(Field.parseAll(line.substring(6)), rules.primaryKey(), List.of()));
            } else if (line.startsWith("> ")) {
                try {
                    mirror.put(converter.apply(wire(++offset, line.substring(2))));
                } catch (BadRecordException e) {
                    output.add("bad " + offset + " " + e.getMessage());
                }
            }
        }
        mirror.skips().forEach(skip -> output.add("skip " + skip));
        mirror.notices().forEach(notice -> output.add("notice " + notice));
        if (mirror.schema() != null) {
            output.add(describe(mirror.schema()));
        }
        output.addAll(lines.contains("show changes") ? mirror.changes() : mirror.printedRows());
        return output;
    }

    private static TableRules apply(TableRules rules, String line) {
        String[] words = line.split(" ", 2);
        return switch (words[0]) {
            case "key" -> rules.withPrimaryKey(List.of(words[1].split(", ")));
            case "columns" -> rules.withColumns(Field.parseAll(words[1]));
            case "partition-by" -> rules.withPartitionBy(PartitionField.parseAll(words[1]));
            case "evolution" -> rules.withEvolution(!words[1].equals("off"));
            case "retractions" -> rules.withRetractions(Retractions.valueOf(words[1]));
            case "epoch-unit" -> rules.withEpochUnit(TimeUnit.valueOf(words[1]));
            case "kafka-columns" -> rules.withKafkaColumns(EnumSet.allOf(KafkaColumn.class));
            case ">", "table", "only", "show" -> rules;
            default -> throw new IllegalArgumentException("Unknown line: " + line);
        };
    }

    static Wire wire(int offset, String line) {
        String[] parts = line.split(" \\| ");
        String value = parts[parts.length == 1 ? 0 : 1];
        String[] header = parts.length == 3 ? parts[2].split("=", 2) : null;
        return new Wire(
                "topic",
                offset,
                parts.length == 1 ? null : parts[0],
                value.equals("null") ? null : value,
                header == null ? Map.of() : Map.of(header[0], header[1]));
    }

    static String describe(Schema schema) {
        return schema.fields().stream().map(Field::toString).collect(Collectors.joining(", ", "schema ", ""))
                + (schema.primaryKey().isEmpty() ? "" : "; key " + String.join(", ", schema.primaryKey()))
                + (schema.partitionKeys().isEmpty() ? "" : "; partitions " + String.join(", ", schema.partitionKeys()));
    }
}
