package io.weir.connect.sink.internal.config;

import io.weir.schema.internal.settings.SettingsPage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Generates {@code docs/settings.md}. */
class SettingsPageTest {
    private static final Path PAGE = Path.of("../docs/settings.md");
    private static final String COMMAND = SettingsPage.command("connect-sink");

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
        SettingsPage.assertCurrent(PAGE, page(), COMMAND);
    }

    private static String page() {
        String perTable = Settings.PER_TABLE.stream()
                .map(key -> "`" + key.substring(Settings.PREFIX.length()) + "`")
                .collect(Collectors.joining(", "));
        return HEAD.formatted(COMMAND) + SettingsPage.tables(Settings.definition()) + TAIL.formatted(perTable);
    }
}
