package io.weir.connect.sink.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;
import org.junit.jupiter.api.Test;

/** Generates {@code docs/settings.md}. */
class SettingsPageTest {
    private static final Path PAGE = Path.of("../docs/settings.md");
    private static final String COMMAND = "mvn -Dquick -pl connect-sink -am test -Dtest=SettingsPageTest"
            + " -Dsurefire.failIfNoSpecifiedTests=false -Dweir.rewrite=true";

    private static final String HEAD = """
            # Sink settings

            <!-- Generated from the connector's ConfigDef by: %s -->

            The settings of `io.weir.connect.sink.WeirSinkConnector`. Only `weir.warehouse` is required. Any other key that
            starts with `weir.` is refused, with the nearest real one. [The sink's page](sink.md) shows them in use.
            """;

    private static final String TAIL = """

            ## Families of keys

            | Key | Meaning |
            |---|---|
            | `weir.options.<name>` | An option of each new table, under Paimon's name, such as `weir.options.merge-engine=first-row`. |
            | `weir.table.<database.table>.<key>` | For one table: %s or `options.<name>`. |
            | `weir.schema.registry.request.header.<name>` | An HTTP header for each request to the registry. |

            Connect's own `errors.*` keys decide what happens to [bad records](bad-records.md).
            """;

    @Test
    void isCurrent() throws IOException {
        if (Boolean.getBoolean("weir.rewrite")) {
            Files.writeString(PAGE, page());
        }
        assertThat(Files.readString(PAGE)).as("Stale. Run: " + COMMAND).isEqualToNormalizingNewlines(page());
    }

    private static String page() {
        ConfigDef definition = Settings.definition();
        StringBuilder page = new StringBuilder(HEAD.formatted(COMMAND));
        for (String group : definition.groups()) {
            page.append("\n## ").append(group).append("\n\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n");
            definition.configKeys().values().stream()
                    .filter(key -> key.group.equals(group))
                    .forEach(key -> page.append(row(key)));
        }
        String perTable = Settings.PER_TABLE.stream()
                .map(key -> "`" + key.substring(Settings.PREFIX.length()) + "`")
                .collect(Collectors.joining(", "));
        return page + TAIL.formatted(perTable);
    }

    private static String row(ConfigKey key) {
        String fallback = key.defaultValue == null || key.defaultValue.equals("") ? "" : "`" + key.defaultValue + "`";
        String choices = key.validator instanceof ConfigDef.LambdaValidator ? " One of " + key.validator + "." : "";
        return "| `%s` | %s | %s | %s |\n"
                .formatted(
                        key.name,
                        key.type.name().toLowerCase(Locale.ROOT),
                        key.hasDefault() ? fallback : "required",
                        key.documentation + choices);
    }
}
