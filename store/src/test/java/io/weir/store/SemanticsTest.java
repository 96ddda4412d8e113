package io.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.weir.store.testing.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the cases in {@code src/test/resources/semantics}. A case is commands of {@link Script}, a line {@code ----},
 * and what they print; an empty line ends it. {@code -Dweir.rewrite} replaces the expected output, for review.
 */
class SemanticsTest {
    private static final String DIVIDER = "----\n";

    static List<Path> files() {
        return Sandbox.files(Path.of("src/test/resources/semantics"));
    }

    @ParameterizedTest
    @MethodSource("files")
    void printsWhatTheFileExpects(Path file, @TempDir Path folder) throws IOException {
        String[] cases = Files.readString(file).replace("\r", "").split("(?<=\n)\n");
        List<String> results = new ArrayList<>();
        try (Script script = new Script(new Sandbox(folder))) {
            for (String text : cases) {
                assertThat(text).containsOnlyOnce(DIVIDER);
                String commands = text.substring(0, text.indexOf(DIVIDER));
                results.add(commands + DIVIDER + script.run(commands));
            }
        }
        if (Boolean.getBoolean("weir.rewrite")) {
            Files.writeString(file, String.join("\n", results));
            return;
        }
        for (int i = 0; i < cases.length; i++) {
            assertThat(results.get(i)).isEqualTo(cases[i]);
        }
    }
}
