package io.weir.connect.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.weir.connect.sink.internal.task.Worker;
import io.weir.store.Weir;
import io.weir.store.api.Warehouse;
import io.weir.store.data.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the scripts in {@code src/test/resources/cases}, whose {@code README.md} lists the commands. */
class InputCasesTest extends SinkFixture {
    private static final Pattern REPEAT = Pattern.compile("<(\\d+) x (.+?)>");

    private final List<String> settings = new ArrayList<>(List.of("errors.tolerance=all"));
    private Worker lastRun;
    private boolean unread;

    static Stream<Named<List<String>>> cases() throws IOException {
        List<Named<List<String>>> cases = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/cases"))) {
            for (Path file : files.filter(name -> name.toString().endsWith(".txt"))
                    .sorted()
                    .toList()) {
                for (String script : Files.readString(file).split("\\R\\R+")) {
                    List<String> lines = script.lines().toList();
                    cases.add(Named.of(file.getFileName() + " " + lines.get(0), lines.subList(1, lines.size())));
                }
            }
        }
        return cases.stream();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void holds(List<String> script) throws IOException {
        for (String line : script) {
            String[] parts = REPEAT.matcher(line)
                    .replaceAll(
                            match -> Matcher.quoteReplacement(match.group(2).repeat(Integer.parseInt(match.group(1)))))
                    .split(" ", 2);
            perform(parts[0], parts.length > 1 ? parts[1] : "");
        }
        assertThat(unread).as("records that no check looked at").isFalse();
        assertThat(reported).as("unexpected bad records").isEmpty();
    }

    private void perform(String command, String rest) throws IOException {
        switch (command) {
            case "set" -> settings.add(rest);
            case "create" -> create(rest.split(" \\| "));
            case "send" -> send(rest.split(" ", 3));
            case "change" -> change(rest.split(" "));
            case "valid" -> assertThat(errors()).isEmpty();
            case "invalid" -> invalid(rest.split(" ", 2));
            case "fails" -> {
                unread = false;
                assertThatThrownBy(() -> sink(pairs())).hasMessageContainingAll(rest.split("; "));
            }
            default -> {
                if (unread) {
                    lastRun = sink(pairs());
                    unread = false;
                }
                String[] sides = rest.split(" ?= ?", 2);
                check(command, sides[0], sides[1].isEmpty() ? List.of() : List.of(sides[1].split("; ")));
            }
        }
    }

    private void check(String command, String subject, List<String> expected) throws IOException {
        switch (command) {
            case "rows" -> assertThat(table(subject).lines()).containsExactlyInAnyOrderElementsOf(expected);
            case "changes" -> assertThat(table(subject).changes()).isEqualTo(expected);
            case "columns" -> assertThat(table(subject).declarations()).isEqualTo(expected.get(0));
            case "key" -> assertThat(table(subject).primaryKey()).isEqualTo(expected);
            case "options" ->
                assertThat(table(subject).options().entrySet().stream().map(Object::toString))
                        .containsAll(expected);
            case "count" -> assertThat(lastRun.count(subject)).hasToString(expected.get(0));
            case "folders" -> assertThat(partitionFolders(subject)).containsExactlyInAnyOrderElementsOf(expected);
            case "tables" -> {
                try (Warehouse warehouse = Weir.open(warehouse().toString())) {
                    assertThat(warehouse.tables()).isEqualTo(expected);
                }
            }
            case "bad" -> {
                assertThat(reported).as("bad records").isNotEmpty();
                assertThat(reported.remove(0))
                        .contains("at offset " + subject + ".")
                        .contains(expected);
            }
            default -> throw new IllegalArgumentException("No such command: " + command);
        }
    }

    private void create(String[] parts) {
        Schema schema = Schema.parse(parts[1]);
        Map<String, String> options = new HashMap<>();
        for (String part : Arrays.asList(parts).subList(2, parts.length)) {
            String[] option = part.split("=");
            switch (option[0]) {
                case "key" -> schema = schema.withPrimaryKey(option[1].split(","));
                case "partition" -> schema = schema.withPartitionKeys(option[1].split(","));
                default -> options.put(option[0], option[1]);
            }
        }
        try (Warehouse warehouse = Weir.open(warehouse().toString())) {
            warehouse.create(parts[0], schema, options);
        }
    }

    private void send(String[] parts) {
        String[] place = parts[0].split("/");
        TopicPartition partition = new TopicPartition(place[0], place.length > 1 ? Integer.parseInt(place[1]) : 0);
        kafka.send(partition, orNull(parts[1]), orNull(parts[2]), Map.of());
        unread = true;
    }

    private void change(String[] parts) {
        send(new String[] {parts[0], parts[1], Debezium.envelope(parts[2], orNull(parts[3]), orNull(parts[4]))});
    }

    private void invalid(String[] keyAndFragments) {
        assertThat(errors()).containsOnlyKeys(keyAndFragments[0]);
        assertThat(errors().get(keyAndFragments[0])).contains(keyAndFragments[1].split("; "));
    }

    private Map<String, String> errors() {
        Map<String, String> errors = new HashMap<>();
        for (ConfigValue value :
                new WeirSinkConnector().validate(settings(pairs())).configValues()) {
            value.errorMessages().forEach(message -> errors.merge(value.name(), message, String::concat));
        }
        return errors;
    }

    private List<String> partitionFolders(String table) throws IOException {
        try (Stream<Path> files = Files.list(Paimon.folder(warehouse(), table))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.contains("="))
                    .toList();
        }
    }

    private String[] pairs() {
        return settings.stream()
                .map(pair -> pair.replace("<warehouse>", warehouse().toString()))
                .toArray(String[]::new);
    }

    private static String orNull(String text) {
        return text.equals("-") ? null : text;
    }
}
