package io.weir.schema.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;

/** Generates the pages of the manual that list a connector's settings. */
public final class SettingsPage {
    private SettingsPage() {}

    /** The command that rewrites a module's page. */
    public static String command(String module) {
        return "mvn -Dquick -pl " + module + " -am test -Dtest=SettingsPageTest"
                + " -Dsurefire.failIfNoSpecifiedTests=false -Dweir.rewrite=true";
    }

    public static void assertCurrent(Path page, String expected, String command) throws IOException {
        if (Boolean.getBoolean("weir.rewrite")) {
            Files.writeString(page, expected);
        }
        assertThat(Files.readString(page)).as("Stale. Run: " + command).isEqualToNormalizingNewlines(expected);
    }

    /** A heading and a table for each group. */
    public static String tables(ConfigDef definition) {
        StringBuilder page = new StringBuilder();
        for (String group : definition.groups()) {
            page.append("\n## ").append(group).append("\n\n| Key | Type | Default | Meaning |\n|---|---|---|---|\n");
            definition.configKeys().values().stream()
                    .filter(key -> key.group.equals(group))
                    .forEach(key -> page.append(row(key)));
        }
        return page.toString();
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
